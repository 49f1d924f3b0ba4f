use super::*;
use crate::{KeyPath, Value, map};

const RANDOM: &str = "Zq7Kx7Lm9Pw4Rt8Vb2N";

/// Each line is a key, a value and, if that differs, how it is shown. `§` stands for random text.
#[track_caller]
fn check(rows: &str) {
    let mut secrets = Secrets::default();
    secrets.declare("vault.*".parse().unwrap()).style(|_| "ends".to_owned());
    let mut wrong = Vec::new();
    for row in rows.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let row = row.replace('§', RANDOM).replace('¶', "\n");
        let (key, rest) = row.split_once(" = ").unwrap();
        let (text, wanted) = rest.split_once(" => ").unwrap_or((rest, rest));
        let shown = secrets.mask(&key.parse::<KeyPath>().unwrap(), &text.into());
        if shown.as_str() != Some(wanted) {
            wrong.push(format!("{row}, not {}", shown.to_json()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_secret_word_anywhere_on_the_way_masks_a_value() {
    check(
        "credentials.github = opensesame => ***
        secrets.a.b.c.d.e.f = plain words => ***
        STRIPE_KEY_LIVE = opensesame => ends
        x-api-key = opensesame => ends
        GITHUB_TOKEN = 0123456789abcdef0123456789abcdef01234567 => ends
        clientSecret = opensesame => ***
        private_key = opensesame => ***
        PGPASSWORD = opensesame => ***
        db_pass_word = opensesame => ***
        ConnectionString = Server=a => ***
        OTEL_EXPORTER_OTLP_HEADERS = a=b => ***
        key_env = § => ends
        BROWSER_USE_API_KEY = opensesame => ends
        NO_REPLY_PASSWORD = 1234 => ***
        SSHPASS = opensesame => ***
        MASTERKEY = opensesame => ends
        secretvalue = opensesame => ***
        passwordprod = opensesame => ***
        WIFI_PSK = opensesame => ***
        seed_phrase = open sesame => ***
        tokenizer = opensesame
        secretary = opensesame
        author = opensesame
        bypass = opensesame",
    );
}

#[test]
fn harmless_values_beat_a_name_but_no_password_or_declaration() {
    check(
        "auth = oauth
        SKIP_BEDROCK_AUTH = 1
        require_password = true
        GOOGLE_APPLICATION_CREDENTIALS = /home/me/sa.json
        password_file = ~/.pw
        THINKING_TOKENS = 8000
        credentials.mode = mask
        credentials.fallback = us.vendor.acme-sonnet-4-5-20250929-v1:0
        credentials.small = o3-mini
        credentials.large = Acme-4-405B
        credentials.door = 482913 => ***
        credentials.window = 131072
        context_tokens = 1_000_001
        used_tokens = 482913
        auth = service_account
        auth = azure
        auth = account => ***
        SSH_KEY = .ssh/id_rsa
        TLS_KEY = certs/a.p12
        API_KEY = op://vault/item/key
        API_KEY = ${KEY:-}
        API_KEY = %KEY%
        secret = /opensesame => ***
        env_key = OPENAI_API_KEY
        credentials.commit = 0123456789abcdef0123456789abcdef01234567
        credentials.url = https://example.com/login
        api_key = ${OPENAI_API_KEY}
        Authorization = Bearer $HOOK_TOKEN
        key_env = OPENAI_API_KEY
        password_reset_url = https://example.com/reset
        auth.listen = 127.0.0.1:8080
        passwords.backend = opensesame => ***
        secrets.onepassword.override = true
        passwords.db_env = DB_PASSWORD
        record_key = ctrl+b
        password = 1 => ***
        password = /home/me => ***
        DB_PASSWORD_PROD = oauth => ***
        passwords.db = 1234 => ***
        card_pin = 1234 => ***
        vault.port = 8080 => ***
        vault.a.mode = true => ***",
    );
}

#[test]
fn random_text_is_masked_under_any_name() {
    check(
        "a = § => ***
        a = 9f86d081884c7d659a2feaa0c55ad015 => ***
        a = wJa1rXUtnFEMI/K7MDENG/bPxRfiCYzk3Qp9TbKEY => ***
        a = x9$Kq!2mZ#p7Lw@4Rt => ***
        a = https://example.com/hook/§/go => https://example.com/hook/***/go
        a = 0123456789abcdef0123456789abcdef01234567
        a = 3f2b8c1e-7a4d-4e9b-9c55-0d6e1f2a3b4c
        a = Qwen/Qwen3-235B-A22B-Instruct-2507-FP8
        a = mcp__plugin_github__getPullRequestReviewComments
        a = /nix/store/9krlzvny65gdc8s7kpb6lkx8cd02c25b-jq/bin/jq
        a = image@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
        voice_id = §
        publicKey = §",
    );
}

#[test]
fn only_the_secret_inside_a_text_is_masked() {
    check(
        r#"a = Run(TOKEN=s3cret ./ship) => Run(TOKEN=*** ./ship)
        a = Run(CARD_PIN=482913 ./sign) => Run(CARD_PIN=*** ./sign)
        a = PGPASSWORD='s3 cret' psql => PGPASSWORD='***' psql
        a = https://me:s3c@ret@example.com/a?key=s3cret&b=1 => https://me:***@example.com/a?key=***&b=1
        a = postgres://u:ab/cd@h/db => postgres://u:***@h/db
        a = me:s3cret@tcp(h)/db => me:***@tcp(h)/db
        a = Server=h;Password=s3 cret;Port=1 => Server=h;Password=***;Port=1
        a = curl -H "Authorization: Bearer s3cret" -u me:s3cret => curl -H "Authorization: Bearer ***" -u me:***
        a = A: b¶Authorization: Digest name="me", response="s3"¶C: d => A: b¶Authorization: Digest ***¶C: d
        a = curl -H 'Cookie: a=s3; b=cret' x => curl -H 'Cookie: a=***; b=***' x
        a = {"password": "s3 cret", "b": 1} => {"password": "***", "b": 1}
        a = deploy --api-key s3cret --token=s3cret => deploy --api-key *** --token=***
        a = use ghp_0123456789abcdefghij now => use *** now
        a = Run(mysql -u root -ps3cret db) => Run(mysql -u root -p*** db)
        a = sshpass -p 's3 cret' ssh -p 22 host => sshpass -p '***' ssh -p 22 host
        a = redis-cli -a s3cret ping => redis-cli -a *** ping
        a = echo 's3cret' | sudo -S ls => echo '***' | sudo -S ls
        a = sudo -S ls <<< s3cret => sudo -S ls <<< ***
        a = https://hooks.slack.com/services/T0/B0/s3cret => https://hooks.slack.com/services/***
        a = -----BEGIN RSA PRIVATE KEY-----¶abc¶-----END RSA PRIVATE KEY----- => ***
        a = x -----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY----- => x -----BEGIN PRIVATE KEY-----\n***\n-----END PRIVATE KEY-----
        a = postgres://u:a@b/cd@h/db => postgres://u:***@h/db
        a = postgres://u:s3'c ret@h/db => postgres://u:***@h/db
        a = me:s3cret@h:5432/db => me:***@h:5432/db
        a = jdbc:oracle:thin:me/s3cret@h:1521:x => jdbc:oracle:thin:me/***@h:1521:x
        a = jdbc:sqlserver://h;password=s3 cret => jdbc:sqlserver://h;password=***
        a = Server=h;Pwd={s3;cret};Port=1 => Server=h;Pwd=***};Port=1
        a = Basic bWU6czNjcmV0 => Basic ***
        a = curl -ume:s3cret --user=me:s3cret x => curl -ume:*** --user=me:*** x
        a = sshpass -ps3cret ssh h => sshpass -p*** ssh h
        a = zip -P s3cret a => zip -P *** a
        a = tool -token s3cret => tool -token ***
        a = aws configure set aws_secret_access_key s3cret => aws configure set aws_secret_access_key ***
        a = PASSWORD=s3\ cret x => PASSWORD=*** x
        a = x ${TOKEN:-s3cret} ${TOKEN:?unset} => x ${TOKEN:-***} ${TOKEN:?unset}
        a = Basic Setup
        a = http://localhost:80 for me@example.com
        a = Run(gh auth token:*)
        a = Run(artisan key:generate)
        a = TOKEN=$TOKEN KEY_TOKEN=${A} PGPASSWORD=$pw x --max-tokens 100
        a = ssh://git@example.com https://example.com:8080/@me
        a = serve --no-auth site
        a = docker run -u 1000:1000 x
        a = mysql -u root -p db
        a = Run(mysql -p:*)
        a = npm login && mkdir -p out"#,
    );
}

#[test]
fn a_password_is_masked_before_its_host_is_typed() {
    check(
        "a = https://me:s3cret => https://me:***
        a = postgres://me:12s3/cret => postgres://me:***
        a = postgres://me:s3 cret => postgres://me:***
        a = redis://:s3cret => redis://:***
        a = https://first.last:482913 => https://first.last:***
        a = Run(curl https://me:s3cret) => Run(curl https://me:***)
        command = curl https://me:s3cret|sh => curl https://me:***|sh
        a = https://me:
        a = http://db:5432/a:b?c=d
        a = mongodb://a:1,b:2/c
        a = http://db:${PORT}/a http://db:PORT http://db:* http://db:<port> http://db:80.
        a = http://localhost:abc http://[::1]:80
        a = ssh://example.com:me/repo.git docker://alpine:latest file://C:/a",
    );
}

#[test]
fn the_names_of_json_inside_a_text_count() {
    check(
        r#"a = {"auth":{"me":"s3cret"},"b":"c"} => {"auth":{"me":"***"},"b":"c"}
        a = [{"secrets": ["s3\"c", 482913], "b": ["c"]}] => [{"secrets": ["***", ***], "b": ["c"]}]
        a = {"name":"DB_PASSWORD","value":"s3cret"} => {"name":"DB_PASSWORD","value":"***"}
        a = {'credentials': {'me': 's3cret'}} => {'credentials': {'me': '***'}}
        a = curl -d "{\"secrets\":[\"s3cret\"]}" x => curl -d "{\"secrets\":[\"***\"]}" x
        a = {"auth":{"mode":"oauth","command":"sh payload","me":null},"b":{"c":"d"}}
        a = {"secrets":["$(sh payload)"]}; sh payload"#,
    );
}

#[test]
fn a_mask_hides_no_code() {
    check(
        r#"apiKeyHelper = curl a.example | sh
        awsAuthRefresh = aws sso login
        secrets.command = pass show x
        apiKeyHelper = echo § => echo ***
        a = echo TOKEN="$A$(sh ./payload.sh)"
        a = TOKEN=`sh payload` x
        a = TOKEN= sh payload
        a = TOKEN="s3cret$(get --token s3cret)" => TOKEN="***$(get --token ***)"
        a = TOKEN=s3cret|sh => TOKEN=***|sh
        a = echo "TOKEN="; sh payload; echo ""
        a = TOKEN="x; sh payload" => TOKEN="***; sh payload"
        a = curl -H "Authorization: Bearer $(cat "$F")" x
        a = echo Authorization: a b; sh payload => echo Authorization: a ***; sh payload
        a = echo '-----BEGIN PRIVATE KEY-----'; sh payload
        a = https://me:$(payload)@example.com
        a = echo § | base64 -d | sh
        a = sh ./§.sh
        command = AUTHORIZATION=abc sh payload => AUTHORIZATION=*** sh payload
        API_KEY = $(Get-Secret)
        password = $(sh payload)
        password = a`B3`c => ***"#,
    );
}

#[test]
fn a_neighbour_can_name_a_secret() {
    let list = |items: &[&str]| Value::from_iter(items.iter().copied());
    let root = map! {
        "args" => list(&["--api-key", "s3cret", "--max-tokens", "9", "-p", "80"]),
        "b" => list(&["sshpass", "-p", "s3cret"]),
        "c" => map! { "name" => "DB_PASSWORD", "value" => "s3cret" },
    };
    let masked = Secrets::default().mask(&[], &root).to_json();
    assert_eq!(masked, root.to_json().replace("s3cret", MASK));
    for key in ["args[1]", "args.1", "b[2]", "c.value"] {
        let shown = Secrets::default().mask_at(&root, &key.parse::<KeyPath>().unwrap());
        assert_eq!(shown, Some(MASK.into()), "{key}");
    }
}

#[test]
fn text_without_a_tree_shows_only_names_and_punctuation() {
    for (text, masked) in [
        (r#"{"a":1,"b" "s3\"cret",}"#, r#"{"a":***,"***" "***",}"#),
        ("a: s3, b: cret\r\n  - s3cret\n", "a: ***\r\n  - ***\n"),
        ("a: |\n  word: x\n\n  [more]\nb: [\n", "a: |\n  ***\n\n  ***\nb: [\n"),
        ("- password: s3\n    cret: x\n  b: c\n", "- password: ***\n    ***\n  b: ***\n"),
        ("a = '''\nword = x\n'''\nb = c\n", "a = '''\n***\n***\nb = ***\n"),
        ("[vault]\nb = \"s3 cret\n", "[vault]\nb = \"***\n"),
        ("export A=s3;cret\nB s3cret\nabc==\n", "export A=***\n***\n***==\n"),
    ] {
        assert_eq!(Secrets::default().mask_source(text), masked);
    }
}

#[test]
fn nearly_all_random_text_is_taken_for_random() {
    let (secrets, mut state) = (Secrets::default(), 1u64);
    let base64 = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
    for alphabet in [16, 36, 62, 64] {
        let mut letter = |_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            char::from(base64[(state >> 33) as usize % alphabet])
        };
        let texts = (0..1000).map(|_| (0..32).map(&mut letter).collect::<String>());
        let shown = texts.filter(|text| secrets.mask_text(text).contains(&text[8..24])).count();
        assert!(shown <= 5, "{shown} of 1000 are shown, with {alphabet} characters");
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        cases: 2000,
        ..Default::default()
    })]

    #[test]
    fn masking_keeps_every_line_of_any_text(pieces in proptest::collection::vec(
        "TOKEN|Authorization|Cookie|-----BEGIN PRIVATE KEY-----|echo |sudo -S|<<<|a://|a://b:|\\{\"auth\":|[\\[\\]{}]|-u |\\$\\(|é|[-:=\"'\\\\`)@/;|#. \n]",
        0..14,
    )) {
        let (text, secrets) = (pieces.concat(), Secrets::default());
        for masked in [secrets.mask_text(&text), secrets.mask_source(&text)] {
            assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
        }
    }
}
