# Model-translated from en.yaml.
ask:
  unseen: '{name} (Eingabe verdeckt)'
check:
  alike: '{message}; dasselbe gilt für {count} weitere: {items}'
  clean: 'keine Probleme (geprüfte Dateien: {files})'
  counts: 'Fehler: {errors}, Warnungen: {warnings}, Hinweise: {notes} (geprüfte Dateien: {files})'
  fixable: --fix behebt {count}
  fixed: 'behoben: {count}; `{undo}` nimmt das zurück'
  more: 'weitere Hinweise: {kinds}; --all nennt sie'
  no_files: keine Einstellungsdatei gefunden; `{sources}` zeigt, wo gesucht wurde
  nothing_fixed: nichts davon lässt sich ungefragt sicher beheben
console:
  failed: 'die Ausgabe konnte nicht geschrieben werden: {error}'
cost:
  file: die ganze Datei wird ignoriert
  item: der Eintrag wird ignoriert
  key: der Schlüssel wird ignoriert
diff:
  heading: '{from} → {to}: {count} geändert, {loose} gelockert'
  loosens: lockert
  none: '{from} → {to}: keine Änderung'
  now: jetzt
  obeyed_only: gleich geschrieben, aber anders befolgt
  only_in: '{problem} (nur in {side})'
  reordered: dieselben Einträge, in anderer Reihenfolge oder Anzahl
dotenv:
  after_quote: auf das zugehörige schließende Anführungszeichen folgt Text
  line_help: schreiben Sie NAME=value oder NAME="value"
  name: vor dem `=` steht kein einzelner Name
  open_quote: dieses Anführungszeichen wird nie geschlossen
edit:
  added: '{value} zu {key} hinzugefügt'
  added_already: 'keine Änderung: {key} enthält {value} bereits'
  masked_item: '`{unset}` entfernt den ersten solchen Eintrag'
  moved: '{what} von {from} nach {to} verschoben'
  no_list: 'mit `{add}` eine Liste beginnen'
  not_a_list: 'für diesen Schlüssel `{set}` oder `{unset}` verwenden'
  past_end: 'ab 0 zählen oder mit `{add}` anhängen'
  removed: '{value} aus {key} entfernt'
  removed_already: 'keine Änderung: {key} enthält {value} in dieser Ebene nicht'
  saved: gespeichert
  see_explain: '`{explain}` listet alle Kandidaten auf'
  set: '{key} = {value} gesetzt'
  set_already: 'keine Änderung: {key} ist bereits {value}'
  unset: '{key} entfernt'
  unset_already: 'keine Änderung: {key} ist in dieser Ebene nicht gesetzt'
  would_be_saved: würde gespeichert
env:
  absent: '{name} steht nicht in der Datei'
  also_set: auch in der Umgebung gesetzt
  no_match: keine bekannte Variable passt zu {word}
  none: in {file} ist keine Variable gesetzt
  not_set: (nicht gesetzt)
  removed: '{name} entfernt'
  saved: '{name} gespeichert'
  unchanged: '{name} hat diesen Wert bereits'
explain:
  cascade: 'vor den Vertrauensregeln: {value}'
  default: "Standard: {value}"
  help_pinned: ein Administrator fixiert diesen Schlüssel; keine andere Datei kann ihn ändern
  help_policy: die Richtlinie setzt dies; nur ein Administrator kann es ändern
  help_shadowed: ändern oder entfernen Sie ihn in der Ebene {layer}
  help_untrusted: setzen Sie ihn in einer Ebene, der dafür vertraut wird
  not_obeyed: '{key} ist gesetzt, wird aber nicht befolgt'
  not_set: '{key} ist nicht gesetzt'
fleet:
  ago: vor {span}
  changed: neue Richtlinie abgerufen
  confirm: Zum Zustimmen {word} eingeben
  confirmed: bestätigt
  consent: Zustimmung
  consent_given: erteilt
  consent_none: nicht erteilt
  consent_outdated: nur einer früheren Richtlinie erteilt
  consented: dieser Richtlinie ist zugestimmt
  digest: Prüfsumme
  failed: fehlgeschlagen
  held_back: zurückgehalten
  in_force: in Kraft
  never: noch nichts abgerufen
  not_modified: laut Server unverändert
  revoked: die Zustimmung ist widerrufen
  same: dieselbe Richtlinie erneut abgerufen
  signed: signiert
  unusable: nicht verwendet
  url: Adresse
flowcast:
  command: Befehl
  dry_run: 'Probelauf: nichts wurde gestartet'
  folder: Ordner
  timeout: Zeitlimit
  unattended: '{executor} läuft mit {flag} und fragt daher nicht um Erlaubnis'
  variable: Variable
get:
  masked: ein Geheimnis ist verdeckt; --reveal zeigt es
help:
  'null': null hebt einen Schlüssel nicht auf; entfernen Sie ihn
  correct: korrigieren oder entfernen Sie den Wert
  did_you_mean: meinten Sie {name}?
  list: 'setzen Sie den Wert in eine Liste: [ … ]'
  move: nach {home} verschieben
  remove: entfernen
  rename: in "{to}" umbenennen
  set_tag: setzen Sie "{tag}" auf {expected}
  unquote: entfernen Sie die Anführungszeichen
  write_as: als {kind} schreiben
helper:
  default: seine feste Vorgabe
  failure: Fehlschlag
  named_by: genannt von
  not_run: 'nichts: es wurde nicht ausgeführt'
  nothing: nichts
  output: seine Ausgabe
  program: Programm
  refresh: Aktualisierung
  retained: seine letzte gültige Ausgabe
  serving: liefert
  timeout: Zeitlimit
invalid:
  expected: 'erwartet: {expected}'
  field: dieses Feld gibt es nicht
  field_help: entfernen Sie es; die Felder hier sind {list}
  found: 'erwartet: {expected}, gefunden: {found}'
  list_as_text: diese Liste wurde als ein einziger Text gespeichert
  list_as_text_help: entfernen Sie die umgebenden Anführungszeichen
  required: dieses Feld ist erforderlich
  required_help: 'fügen Sie "{name}" hinzu; erwartet: {expected}'
join:
  colon: '{first}: {second}'
  comma: '{first}, {second}'
  or: '{first} oder {last}'
  semicolon: '{first}; {second}'
  would: '{program} {would}'
json:
  colon: Doppelpunkt nach dem Schlüssel erwartet
  colon_help: ergänzen Sie den Doppelpunkt
  comma: JSON erlaubt kein Komma nach dem letzten Eintrag
  comma_help: entfernen Sie dieses Komma
  comment: JSON erlaubt keine Kommentare
  comment_help: entfernen Sie den Kommentar
  conflict: ein ungelöster Merge-Konflikt
  conflict_help: behalten Sie eine Seite und entfernen Sie die Markierungen
  control: ein Zeilenumbruch oder Tabulator im Text
  control_help: schließen Sie das Anführungszeichen oder schreiben Sie \n bzw. \t
  early_end: die Datei endet zu früh
  early_end_help: schließen Sie jede [ und {
  escape: eine unbekannte Escape-Sequenz im Text
  escape_help: schreiben Sie einen Backslash als \\
  invisible: ein unsichtbares Zeichen, das für JSON kein Leerzeichen ist
  invisible_help: löschen Sie es oder tippen Sie ein normales Leerzeichen
  key: Schlüssel in doppelten Anführungszeichen erwartet
  key_help: setzen Sie den Schlüssel in Anführungszeichen oder entfernen Sie diese Stelle
  list: Komma oder ] erwartet
  list_help: ergänzen Sie das Komma nach dem vorigen Element
  map: Komma oder } erwartet
  map_help: ergänzen Sie das Komma nach dem vorigen Eintrag
  number: keine JSON-Zahl
  number_help: schreiben Sie sie wie 10 oder 0.5, oder als Text in Anführungszeichen
  open_text: die Datei endet mitten im Text
  open_text_help: schließen Sie das Anführungszeichen
  quotes: JSON erlaubt nur gerade doppelte Anführungszeichen
  quotes_help: verwenden Sie " für Schlüssel und Text
  trailing: Text nach dem Ende der Einstellungen
  trailing_help: entfernen Sie ihn oder eine }, die zu früh schließt
  value: Wert erwartet
  value_help: setzen Sie Text in Anführungszeichen und schreiben Sie true, false und null klein
key:
  hooks: diese Hooks laufen nie
  locked_help: er gilt wieder, wenn die Sperre aufgehoben wird
  misplaced: wird in dieser Tiefe nicht gelesen
  misspelt: diese Einstellung gibt es nicht, sie bleibt ohne Wirkung
  option: das ist eine Option des Befehls, keine Einstellung
  other_release: nur eine andere Version hat dieses Feld
  other_release_help: wählen Sie Ihre Version mit --like
  servers: Server werden nicht aus einer Einstellungsdatei gelesen
  servers_help: verschieben Sie sie nach .mcp.json oder fügen Sie sie mit `claude mcp add` hinzu
  unknown: keine Einstellung dieses Namens ist bekannt
  unknown_help: entfernen Sie sie, sofern keine neuere Version und kein anderes Programm sie liest
  unread_file: 'nicht gelesen: {reason}'
  untrusted: 'aus der Ebene {layer} nicht befolgt: {reason}'
  untrusted_help: verschieben Sie ihn in eine Ebene, die ihn setzen darf, oder entfernen Sie ihn
  variable: eine Variable wird in dieser Tiefe nicht gelesen
mcp:
  allowed: erlaubt
  blocked: gesperrt
migrate:
  current: 'nichts zu migrieren: die Einstellungen haben Version {version}'
  done: von Version {from} auf {to} migriert
  offer: 'neue optionale Variablen; `strata hermes env set NAME` speichert eine:'
  steps: 'Änderungen nach Version:'
model:
  alias: Alias
  base_url: Adresse
  model: Modell
  provider: Anbieter
not_set:
  help: '`{explain}` nennt die Vertrauensregel'
  message: nicht gesetzt
  not_obeyed: gesetzt, aber nicht befolgt
outcome:
  displaced: verdrängt
  duplicate: doppelt
  excluded: ausgeschlossen
  invalid: ungültig
  merged: zusammengeführt
  pinned: fixiert
  separate: gesondert
  shadowed: überdeckt
  untrusted: nicht vertraut
  won: gewonnen
overview:
  check: '`strata {app} check` nennt den Ausweg'
  missing: nichts gefunden für {apps}
  more: und {count} weitere; `strata {app} check` nennt alle
  next: die niedrigste Ebene steht zuerst; `strata APP explain KEY` sagt, warum eine Einstellung ihren Wert hat
  nothing: 'keine Einstellungen gefunden; gesucht wurde hier:'
  one_value: 1 Wert
  overridden: alle überschrieben
  own_app: '`strata app MANIFEST show` liest eine eigene App'
  sound: keine Probleme
  subfolder: 'dies ist ein Unterordner, daher werden die Einstellungen des Projekts übersprungen; starten Sie in {folder}'
  values: '{count} Werte'
permission:
  at: '{rule} in {place}'
  bare: die Regel hat leere Klammern
  bare_help: nennen Sie nur das Werkzeug
  blank: die Regel ist leer
  blank_help: entfernen Sie sie
  capital: ein Werkzeugname beginnt mit einem Großbuchstaben
  capital_help: schreiben Sie ihn wie Bash oder Read
  covered: bereits erlaubt durch {rule}
  empty: die Regel hat leere Klammern
  empty_help: nennen Sie nur das Werkzeug oder maskieren Sie sie als \(\)
  escapes: die Regel maskiert einige Klammern, und die übrigen gehen nicht auf
  escapes_help: maskieren Sie alle oder keine
  form: die Regel hat nicht die Form Tool oder Tool(content)
  form_help: beenden Sie sie mit ihrer schließenden Klammer
  glob: :* gilt nur für Bash-Regeln
  glob_help: verwenden Sie ein Muster wie Read(src/**)
  long: die Regel in {place}
  mcp: eine MCP-Regel hat keine Klammern
  mcp_help: schreiben Sie mcp__server oder mcp__server__tool
  overruled: 'das gilt nicht: die {list}-Regel {rule} gewinnt'
  overruled_help: in jeder Ebene geht deny vor ask und ask vor allow; entfernen Sie eine der beiden
  prefix: :* kann nur am Ende eines Befehlspräfixes stehen
  prefix_help: schreiben Sie Bash(npm test:*) oder verwenden Sie * allein als Platzhalter
  redundant_help: entfernen Sie sie, sofern diese Datei nicht auch ohne die andere verwendet wird
  same: dasselbe wie {rule}
  search: eine WebSearch-Regel erlaubt keine Platzhalter
  search_help: schreiben Sie nur WebSearch oder genaue Wörter
  star: eine allow-Regel darf kein * im Werkzeugnamen haben
  star_help: nennen Sie jedes Werkzeug oder verwenden Sie mcp__server__*
  text: eine Regel muss Text sein
  text_help: schreiben Sie sie wie "Bash(npm test:*)"
  unbalanced: die Klammern der Regel gehen nicht auf
  unbalanced_help: schließen Sie sie oder maskieren Sie eine wörtliche mit einem Backslash
  url: eine WebFetch-Regel nennt eine Domain, keine URL
  url_help: schreiben Sie WebFetch(domain:example.com)
policy:
  cache_unused: 'die zwischengespeicherte Richtlinie wird nicht verwendet: {why}'
  closed_by: sofern die Richtlinie nicht {key} setzt
  displaced: verdrängt und daher nicht durchgesetzt
  helper: Hilfsprogramm
  in_force: die Stufe {tier} gilt
  locks: Sperren
  more: und {count} weitere; --json nennt alle
  no_lock: dafür gibt es keine Sperre
  none: es gilt keine Richtlinie
  openings: ein Repository kann noch ergänzen
  used: 'dieses tut es: {place}'
  variables: Variablen
problems:
  cost: Folge
  help: Hilfe
  more: und {count} weitere; `{check}` nennt alle
  open_bracket: 'diese Klammer wird nie geschlossen'
  open_bracket_help: 'ergänzen Sie nach dem letzten Eintrag das passende ] oder }'
  others: 'Probleme mit anderen Schlüsseln: {count}; `{check}` listet sie auf'
profile:
  because: Grund
  cloned: '{name} in {path} als Kopie von {from} angelegt'
  confirm: Zum Fortfahren {name} eingeben
  container: 'behalten vorhandene Rechte: dies ist ein Container ({sign})'
  created: '{name} in {path} angelegt'
  deleted: '{name} in {path} gelöscht'
  home: Ordner
  kept: nichts wurde gelöscht
  managed: 'abgelehnt: verwaltet von {name} ({sign})'
  mode_followed: Hermes läuft in einem Container
  mode_ignored: hier ignoriert ({sign})
  named: --profile nennt es
  overridden: aber HERMES_HOME wählt hier {path}
  private: setzen Ordner auf {mode} und Dateien auf 0600
  profile: Profil
  sticky: active_profile nennt es
  used: jetzt gilt {name}, in {path}
  usual: kein Profil ist genannt oder festgelegt
  variable: HERMES_HOME zeigt darauf
  warning: Dies löscht {path} samt Schlüsseln, Sitzungen und Erinnerungen. Es lässt sich nicht rückgängig machen.
  writes: Schreibvorgänge
reason:
  dropped: beim Laden verworfen
  empty: ein leerer Wert löscht nichts
  hidden: verdeckt von {file}
  home: 'in diesem Ordner, Grund: {why}'
  ignored: 'die ganze Datei wird ignoriert: {why}'
  left_out: beim Zusammenstellen von {layer} weggelassen
  listed: steht bereits in {layer}
  misnamed: der Name muss genau settings.json oder settings.local.json lauten
  moved: nach dem Zusammenführen verschoben oder ersetzt
  one_variable: definiert 1 Variable
  overridden: überschrieben durch {place}
  overrides: '{layer} überschreibt ihn'
  own_folder: Claude Code liest diese Datei nur, wenn es in ihrem Ordner gestartet wird
  pins: '{layer} fixiert diesen Schlüssel'
  same_file: dies ist die Benutzerdatei, die nur einmal zählt
  sources_flag: durch --setting-sources ausgelassen
  tier: stattdessen gilt die Stufe {tier}
  unread: 'die Datei wird nicht gelesen: {why}'
  untrusted_folder: diesem Ordner wird nicht vertraut
  variables: definiert {count} Variablen
release:
  assumed: 'angenommen wird {release}: keine Installation gefunden; --like wählt eine andere Version'
  installed: 'es gilt {release}: laut {file} ist Version {version} installiert'
  named: es gilt {release}, wie verlangt
  nearest: es gilt {app} {release}, die bekannte Version, die {asked} am nächsten ist
  newer: '{version} ist neuer als jede bekannte Version und wird daher wie {newest} behandelt'
  older: '{version} ist älter als jede bekannte Version und wird daher wie {oldest} behandelt'
  specification: die schriftliche Spezifikation
  written: 'es gilt {release}: keine Installation gefunden, und {file} enthält {mark}'
roles:
  address: Adresse von {service}
  api_key: API-Schlüssel für {service}
  app_id: ID Ihrer App bei {service}
  app_token: App-Token für {service}
  bot_token: Token Ihres {service}-Bots
  callback: Adresse für Ereignisse von oder an {service}
  channel: Kanal oder Thema des Agenten auf {service}
  cipher_key: Schlüssel für verschlüsselte Nachrichten auf {service}
  contacts: ob neue Kontakte auf {service} ungefragt angenommen werden
  credentials: Dienstkontoschlüssel für {service}
  enabled: ob {service} gestartet wird
  everyone: ob jeder auf {service} mit dem Agenten sprechen darf
  groups: die Gruppen auf {service}, in denen der Agent antwortet
  home: wohin Hinweise und geplante Ergebnisse auf {service} gehen
  home_name: angezeigter Name des Heimatkanals auf {service}
  identity: wer der Agent auf {service} ist
  markdown: ob Nachrichten auf {service} Markdown verwenden
  mention: ob der Agent auf {service} wartet, bis er erwähnt wird
  mention_patterns: was auf {service} als Erwähnung gilt
  model_name: der Modellname, den {service} meldet
  no_mention: wo auf {service} keine Erwähnung nötig ist
  password: Passwort für {service}
  port: Portnummer für {service}
  prefill: Datei mit Nachrichten, die {service} jedem Gespräch voranstellt
  profile: benanntes Profil für {service}
  program: das Programm, auf dem {service} läuft
  progress: wie {service} den Fortschritt eines Werkzeugs zeigt; ersetzt durch display.tool_progress
  project: ID Ihres Projekts oder Ihrer Organisation bei {service}
  prompt: Systemprompt, den {service} hinzufügt und nie speichert
  proxy: Proxy auf dem Weg zu {service}
  public_key: öffentlicher Schlüssel für {service}
  reactions: ob der Agent auf Nachrichten auf {service} reagiert
  region: Region von {service}
  sandbox: ob die Testumgebung von {service} verwendet wird
  secret: Geheimnis, das Ihre App bei {service} ausweist
  sender: was ein signiertes Ereignis von {service} angeben muss
  telemetry: ob {service} Nutzungsdaten erheben darf
  threads: wie Antworten auf {service} in Threads stehen
  tls: ob {service} über TLS erreicht wird
  token: Zugriffstoken für {service}
  turns: Höchstzahl der Schritte von {service} je Anfrage
  users: wer auf {service} mit dem Agenten sprechen darf, durch Kommas getrennt
  wait: wie viele Sekunden bei {service} gewartet wird
rule:
  append: Listen werden über die Ebenen hinweg verbunden
  deep: Maps werden Name für Name zusammengeführt
  intersect: nur was in der Liste jeder Ebene steht, zählt
  keyed: Einträge werden nach Namen verbunden; ein höherer ersetzt einen niedrigeren ganz
  pinned: der fixierte Wert ersetzt alle anderen
  replace: die höchste Ebene gewinnt
  trusted: die höchste Ebene, die die Vertrauensregeln zulassen, gewinnt
  union: Listen werden über die Ebenen hinweg ohne Wiederholungen verbunden
secret:
  committed: ein Geheimnis in einer Datei, die über git geteilt wird
  committed_help: verschieben Sie es in die Umgebung oder eine private Datei und ersetzen Sie es, falls es je gepusht wurde
  in_rule: diese Regel enthält ein Geheimnis
  in_rule_help: entfernen Sie die Regel und ersetzen Sie das Geheimnis; übergeben Sie das neue in einer Variablen
  readable: jeder Benutzer kann diese Datei mit Geheimnissen lesen (Modus {mode})
  readable_help: führen Sie chmod 600 für {file} aus
setup:
  agent: Agent
  choose: Nummern oder Namen, durch Kommas getrennt
  complete: in {path} fehlt nichts
  gateway: Nachrichtendienste
  home: '{path} wird eingerichtet ({reason}).'
  instead: '`{command} env known` nennt die Variablen, und `{command} env set NAME` speichert eine von der Standardeingabe'
  keys: Angeboten wird nur, was fehlt. Die Eingabetaste überspringt, q beendet, `lang CODE` wechselt die Sprache.
  model: Modellanbieter
  needed_by: benötigt von {tools}
  no_terminal: setup braucht ein Terminal für seine Fragen
  not_listed: Das steht nicht in der Liste.
  see: siehe {url}
  terminal: Terminal
  tools: Werkzeuge und Fähigkeiten
  tts: Sprachausgabe
severity:
  error: Fehler
  note: Hinweis
  warning: Warnung
show:
  defaults: '{count} Standardwerte sind ausgeblendet; --defaults oder ein KEY zeigt sie'
  nothing: nichts ist gesetzt; `{sources}` nennt die geprüften Orte
sources:
  heading: '{app}, niedrigster Vorrang zuerst:'
  keys: '{count} Schlüssel'
  one_key: 1 Schlüssel
status:
  absent: fehlt
  displaced: verdrängt
  duplicate: doppelt
  empty: leer
  excluded: ausgeschlossen
  invalid: ungültig
  loaded: geladen
  skipped: übersprungen
step:
  alias: geschrieben als Alias {alias}
  default_model: die Vorgabe ist {model}
  expanded: '{token} wird ersetzt'
  from_environment: '{token} wird aus der Umgebung ersetzt'
  model: das Modell ist {model}
  model_alias: der Alias {name} wird durch seinen Eintrag ersetzt
  stands_for: '{name} steht für {model}'
  unexpanded: '{token} bleibt stehen: die Variable ist nicht gesetzt'
toml:
  duplicate_help: führen Sie beide zusammen oder entfernen Sie einen
  syntax: 'kein gültiges TOML: {parser}'
  syntax_help: schreiben Sie jede Einstellung als `key = value`, Text in Anführungszeichen
trust:
  any_layer: '{value} gewinnt in jeder Ebene, und {layer} hat es'
  because: '{refusal}, denn {because}'
  may_tighten: '{layer} darf diese Einstellung nur verschärfen'
  not: '{layer} darf dies nicht setzen'
  only: nur aus {list} gelesen
  other: eine andere Ebene entscheidet darüber
  sets: '{layer} setzt {key}'
  strictest: der strengste Wert gewinnt, und {layer} ist strenger
  tiers: 'nur aus diesen Richtlinienstufen gelesen: {list}'
  tightens: '{layer} verschärft diese Einstellung'
  whole: der ganze Wert stammt aus {layer}
type:
  above: '{number} über {min}'
  any: ein beliebiger Wert
  at_least: '{number} von mindestens {min}'
  at_most: '{number} von höchstens {max}'
  between: '{from} und höchstens {max}'
  bool: ein Wahrheitswert
  filled: nicht leerer Text
  list: eine Liste
  long_list: eine Liste mit mindestens {min_len} Einträgen
  map: eine Map
  number: eine Zahl
  text: Text
  timestamp: ein Zeitstempel
  true_or_false: true oder false
  whole: eine ganze Zahl
undo:
  by_hand: 'mit `{set}` oder `{unset}` oder von Hand zurücksetzen'
  done: letzte Änderung zurückgenommen
  unchanged: die letzte Änderung war schon zurückgenommen
watch:
  blocked: 'blockiert'
  changed: 'geändert'
  kept: 'die Einstellungen bleiben, wie sie waren'
  live: 'sofort'
  more: 'und {count} weitere; --json listet alle auf'
  next_request: 'bei der nächsten Anfrage'
  no_effect: 'keine geltende Einstellung ist anders'
  ready: '{app} wird beobachtet; gelesene Dateien: {count}; Strg-C beendet'
  rejected: 'abgelehnt'
  restart: 'nach Neustart'
  see_show: '`{show}` zeigt die aktuellen Einstellungen'
  unset: '(nicht gesetzt)'
written:
  changed: geändert
  created: angelegt
  deleted: gelöscht
  dry_run: 'Probelauf: nichts wurde geschrieben'
yaml:
  after_quote: nach dem schließenden Anführungszeichen folgt weiterer Text
  after_quote_help: setzen Sie den ganzen Wert in Anführungszeichen und maskieren Sie die inneren
  alias: dieser Alias nennt keinen Anker über ihm
  alias_help: definieren Sie erst den Anker oder setzen Sie Text, der mit `*` beginnt, in Anführungszeichen
  bom: mitten in der Datei steht eine Byte-Reihenfolge-Markierung
  bom_help: entfernen Sie sie
  brackets: die Klammern passen nicht zusammen
  brackets_help: schließen Sie jede `[` und `{` oder setzen Sie den Text in Anführungszeichen
  colon: ein `:` kann hier keinen Wert einleiten
  colon_help: 'setzen Sie Text mit `: ` in Anführungszeichen oder prüfen Sie die Einrückung der Zeile'
  comma: Komma oder schließende Klammer erwartet
  comma_help: ergänzen Sie das Zeichen oder setzen Sie ein Element mit `{`, `}`, `[` oder `]` in Anführungszeichen
  comment: ein Kommentar braucht ein Leerzeichen vor `#`
  comment_help: ergänzen Sie das Leerzeichen
  escape: das ist keine gültige Escape-Sequenz
  escape_help: verdoppeln Sie den Backslash oder verwenden Sie einfache Anführungszeichen
  indent: das passt nicht zu den Einträgen darüber
  indent_help: richten Sie es an den zugehörigen Einträgen aus
  item: ein `-`-Element kann hier nicht beginnen
  item_help: beginnen Sie es in einer eigenen Zeile oder setzen Sie es in Anführungszeichen
  key: '`:` nach einem Schlüssel erwartet'
  key_help: 'schreiben Sie `key: value`, mit Leerzeichen nach dem Doppelpunkt'
  open_quote: ein Anführungszeichen ist nicht geschlossen
  open_quote_help: ergänzen Sie das schließende Anführungszeichen
  other: das ist kein gültiges YAML
  other_help: prüfen Sie die Einrückung und setzen Sie Text mit Sonderzeichen in Anführungszeichen
  start: Text ohne Anführungszeichen kann nicht mit diesem Zeichen beginnen
  start_help: setzen Sie den ganzen Wert in Anführungszeichen, wenn er Text sein soll
  tab: YAML lässt sich nicht mit Tabulatoren einrücken
  tab_help: rücken Sie mit Leerzeichen ein
