//! A layer with very many faults reports few, and loses none of their effects.

use config_core::{Field, Salvage, Shape, Status, Tally, Unknown, Value, map};

use crate::adopted;

static SHAPE: Shape = Shape::object(
    &[
        Field::optional("list", &Shape::list(&Shape::text().salvage(Salvage::DropItem))),
        Field::optional("port", &Shape::number()),
    ],
    Unknown::Deny,
);

#[test]
fn past_the_most_of_a_kind_one_note_stands_for_the_rest() {
    let list = Value::from_iter((0..5000).map(Value::from).chain(["kept".into()]));
    let mut layer = adopted("user", map! { "list" => &list });
    SHAPE.apply(&mut layer);
    assert_eq!(layer.value().unwrap().to_json(), r#"{"list":["kept"]}"#);
    assert_eq!(layer.diagnostics().count(), Tally::MOST + 1);
    assert_eq!(layer.diagnostics().last().unwrap().code, "too-many");

    let mut layer = adopted("user", map! { "list" => list, "port" => "x" });
    SHAPE.apply(&mut layer);
    assert_eq!(layer.status(), Status::Invalid);
    assert_eq!(layer.diagnostics().last().unwrap().path.to_string(), "port");
}
