# Model-translated from en.yaml.
ask:
  unseen: '{name} (Eingabe verdeckt)'
check:
  clean: 'keine Probleme (geprüfte Dateien: {files})'
  counts: 'Fehler: {errors}, Warnungen: {warnings}, Hinweise: {notes} (geprüfte Dateien: {files})'
  fixable: --fix behebt {count}
  fixed: 'behoben: {count}; `undo` nimmt das zurück'
  more: 'weitere Hinweise: {kinds}; --all nennt sie'
  no_files: keine Einstellungsdatei gefunden; `sources` zeigt, wo gesucht wurde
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
  reordered: dieselben Einträge, in anderer Reihenfolge oder Anzahl
edit:
  added: '{value} zu {key} hinzugefügt'
  added_already: 'keine Änderung: {key} enthält {value} bereits'
  removed: '{value} aus {key} entfernt'
  removed_already: 'keine Änderung: {key} enthält {value} in dieser Ebene nicht'
  set: '{key} = {value} gesetzt'
  set_already: 'keine Änderung: {key} ist bereits {value}'
  unset: '{key} entfernt'
  unset_already: 'keine Änderung: {key} ist in dieser Ebene nicht gesetzt'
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
outcome:
  displaced: verdrängt
  duplicate: doppelt
  excluded: ausgeschlossen
  invalid: ungültig
  merged: zusammengeführt
  pinned: fixiert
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
  values: '{count} Werte'
policy:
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
  more: und {count} weitere; `check` nennt alle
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
release:
  nearest: es gilt {app} {release}, die bekannte Version, die {asked} am nächsten ist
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
  keyed: Einträge werden nach Namen verbunden; ein höherer ersetzt einen niedrigeren ganz
  pinned: der fixierte Wert ersetzt alle anderen
  replace: die höchste Ebene gewinnt
  trusted: die höchste Ebene, die die Vertrauensregeln zulassen, gewinnt
  union: Listen werden über die Ebenen hinweg ohne Wiederholungen verbunden
said:
  alias: geschrieben als Alias {alias}
  any_layer: '{value} gewinnt in jeder Ebene, und {layer} hat es'
  default_model: die Vorgabe ist {model}
  did_you_mean: meinten Sie {name}?
  dropped: beim Laden verworfen
  empty: ein leerer Wert löscht nichts
  expanded: '{token} wird ersetzt'
  from_environment: '{token} wird aus der Umgebung ersetzt'
  hidden: verdeckt von {file}
  home: 'in diesem Ordner, Grund: {why}'
  instead: '`{command} env known` nennt die Variablen, und `{command} env set NAME` speichert eine von der Standardeingabe'
  left_out: beim Zusammenstellen von {layer} weggelassen
  listed: steht bereits in {layer}
  model: das Modell ist {model}
  model_alias: der Alias {name} wird durch seinen Eintrag ersetzt
  moved: nach dem Zusammenführen verschoben oder ersetzt
  no_terminal: setup braucht ein Terminal für seine Fragen
  not_set: nicht gesetzt
  one_variable: definiert 1 Variable
  only: nur aus {list} gelesen
  overrides: '{layer} überschreibt ihn'
  own_folder: Claude Code liest diese Datei nur, wenn es in ihrem Ordner gestartet wird
  pins: '{layer} fixiert diesen Schlüssel'
  same_file: dies ist die Benutzerdatei, die nur einmal zählt
  sources_flag: durch --setting-sources ausgelassen
  stands_for: '{name} steht für {model}'
  strictest: der strengste Wert gewinnt, und {layer} ist strenger
  tier: stattdessen gilt die Stufe {tier}
  tiers: 'nur aus diesen Richtlinienstufen gelesen: {list}'
  unexpanded: '{token} bleibt stehen: die Variable ist nicht gesetzt'
  variables: definiert {count} Variablen
  voided: 'die ganze Datei wird ignoriert: {why}'
  whole: der ganze Wert stammt aus {layer}
setup:
  agent: Agent
  choose: Nummern oder Namen, durch Kommas getrennt
  complete: in {path} fehlt nichts
  gateway: Nachrichtendienste
  home: '{path} wird eingerichtet ({reason}).'
  keys: Angeboten wird nur, was fehlt. Die Eingabetaste überspringt, q beendet, `lang CODE` wechselt die Sprache.
  model: Modellanbieter
  needed_by: benötigt von {tools}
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
  nothing: nichts ist gesetzt; `sources` nennt die geprüften Orte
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
undo:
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
  unset: '(nicht gesetzt)'
written:
  changed: geändert
  created: angelegt
  deleted: gelöscht
  dry_run: 'Probelauf: nichts wurde geschrieben'
