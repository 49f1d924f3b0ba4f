//! `hermes model`.

use clap::Args;
use config_apps::hermes::Hermes;
use config_core::{Error, ErrorKind, KeyPath, Value, map};
use config_tool::report;
use config_tool::{Tool, Topic};

use crate::codes;
use crate::exit::Exit;
use crate::render::style::{FAINT, PLAIN, STRONG};
use crate::render::table::Table;
use crate::session::Session;

#[derive(Args)]
pub(super) struct Model {
    /// A model or an alias; without one, the model in the settings
    name: Option<String>,
}

impl Model {
    pub(super) fn run(self, hermes: &Hermes, session: &Session) -> Result<Exit, Error> {
        let snapshot = hermes.load(&session.host)?;
        let key = KeyPath::dotted("model");
        let remarks = hermes.remarks(&snapshot, &session.host, Topic::Value(&key));
        session.report_about(&snapshot, &key, &remarks);
        let Some(model) = hermes.model(&snapshot, &session.host, self.name.as_deref()) else {
            let error = Error::new(ErrorKind::NotSet, codes::NOT_SET, "no model is set");
            return Err(error.with_help("choose one with `strata hermes set model.default NAME`"));
        };
        let secrets = session.secrets(Some(&snapshot));
        let fields = [
            ("model", t!("model.model", "model"), Some(model.name)),
            ("alias", t!("model.alias", "alias"), model.alias),
            ("provider", t!("model.provider", "provider"), model.provider),
            ("base_url", t!("model.base_url", "address"), model.base_url),
        ];
        let (mut report, mut table) = (map! {}, Table::default());
        for (field, label, value) in fields {
            let value = value.map(|value| secrets.mask(&[], &value));
            report.set(&[field.into()], value.clone().into());
            let Some(value) = value else { continue };
            let location = snapshot.locate(value.origin());
            report.set(
                &["origins".into(), field.into()],
                report::located(map! {}, location.as_ref()),
            );
            table.row([
                (label, PLAIN),
                (Value::as_str(&value).map_or_else(|| value.to_json(), str::to_owned), STRONG),
                (location.map(|at| session.place(&at)).unwrap_or_default(), FAINT),
            ]);
        }
        if session.options.json {
            session.console.json(&report)
        } else {
            session.console.out(&table.render())
        }
        Ok(Exit::Done)
    }
}
