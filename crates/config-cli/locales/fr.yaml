# Model-translated from en.yaml.
ask:
  unseen: '{name} (saisie masquée)'
check:
  alike: '{message} ; il en va de même pour {count} autres : {items}'
  clean: 'aucun problème (fichiers vérifiés : {files})'
  counts: 'erreurs : {errors}, avertissements : {warnings}, notes : {notes} (fichiers vérifiés : {files})'
  fixable: --fix en corrige {count}
  fixed: 'corrigés : {count} ; `{undo}` l''annule'
  more: 'autres notes : {kinds} ; --all les affiche'
  no_files: aucun fichier de réglages trouvé ; `{sources}` montre où il a été cherché
  nothing_fixed: rien ici ne peut être corrigé d'office sans risque
console:
  failed: 'la sortie n''a pas pu être écrite : {error}'
cost:
  file: tout le fichier est ignoré
  item: l'entrée est ignorée
  key: la clé est ignorée
diff:
  heading: '{from} → {to} : changements : {count}, plus permissifs : {loose}'
  loosens: assouplit
  none: '{from} → {to} : aucun changement'
  now: maintenant
  obeyed_only: écrit pareil, mais appliqué autrement
  only_in: '{problem} (seulement dans {side})'
  reordered: les mêmes éléments, dans un autre ordre ou nombre
dotenv:
  after_quote: du texte suit le guillemet qui ferme celui-ci
  line_help: écrivez NAME=value ou NAME="value"
  name: ce qui précède `=` n'est pas un nom unique
  open_quote: ce guillemet n'est jamais fermé
edit:
  added: '{value} ajouté à {key}'
  added_already: 'aucun changement : {key} contient déjà {value}'
  masked_item: '`{unset}` retire le premier élément de ce genre'
  moved: '{what} déplacé de {from} vers {to}'
  no_list: 'utilisez `{add}` pour en commencer une'
  not_a_list: 'utilisez `{set}` ou `{unset}` pour cette clé'
  past_end: 'comptez à partir de 0, ou utilisez `{add}` pour ajouter à la fin'
  removed: '{value} retiré de {key}'
  removed_already: 'aucun changement : {key} ne contient pas {value} dans cette couche'
  saved: enregistré
  see_explain: '`{explain}` liste tous les candidats'
  set: '{key} = {value} défini'
  set_already: 'aucun changement : {key} vaut déjà {value}'
  unset: '{key} retiré'
  unset_already: 'aucun changement : {key} n''est pas défini dans cette couche'
  would_be_saved: serait enregistré
env:
  absent: '{name} n''est pas dans le fichier'
  also_set: définie aussi dans l'environnement
  no_match: aucune variable connue ne correspond à {word}
  none: aucune variable n'est définie dans {file}
  not_set: (non définie)
  removed: '{name} retirée'
  saved: '{name} enregistrée'
  unchanged: '{name} a déjà cette valeur'
explain:
  cascade: 'avant les règles de confiance : {value}'
  default: "par défaut : {value}"
  help_pinned: un administrateur impose cette clé ; aucun autre fichier ne peut la changer
  help_policy: la stratégie le définit ; seul un administrateur peut le changer
  help_shadowed: modifiez-la dans la couche {layer}, ou retirez-l'en
  help_untrusted: définissez-la dans une couche fiable pour cette clé
  not_obeyed: '{key} est défini, mais pas appliqué'
  not_set: '{key} n''est pas défini'
fleet:
  ago: il y a {span}
  changed: nouvelle stratégie récupérée
  confirm: Tapez {word} pour consentir
  confirmed: confirmée
  consent: consentement
  consent_given: donné
  consent_none: non donné
  consent_outdated: donné seulement à une stratégie antérieure
  consented: le consentement est donné à cette stratégie
  digest: empreinte
  failed: échec
  held_back: en attente
  in_force: en vigueur
  never: rien n'a encore été récupéré
  not_modified: inchangée, selon le serveur
  revoked: le consentement est retiré
  same: même stratégie récupérée à nouveau
  signed: signée
  unusable: non utilisée
  url: adresse
flowcast:
  command: commande
  dry_run: 'simulation : rien n''a été lancé'
  folder: dossier
  timeout: délai
  unattended: '{executor} s''exécute avec {flag} et ne demandera donc pas d''autorisation'
  variable: variable
get:
  masked: un secret est masqué ; --reveal l'affiche
help:
  'null': null n'annule pas une clé ; retirez la clé
  correct: corrigez la valeur, ou retirez-la
  did_you_mean: vouliez-vous dire {name} ?
  list: 'mettez la valeur dans une liste : [ … ]'
  move: à déplacer vers {home}
  remove: à retirer
  rename: à renommer en "{to}"
  set_tag: donnez à "{tag}" la valeur {expected}
  unquote: retirez les guillemets
  write_as: à écrire comme {kind}
helper:
  default: sa valeur fixe par défaut
  failure: échec
  named_by: désigné par
  not_run: 'rien : il n''a pas été exécuté'
  nothing: rien
  output: sa sortie
  program: programme
  refresh: actualisation
  retained: sa dernière sortie valide
  serving: fournit
  timeout: délai
invalid:
  expected: 'attendu : {expected}'
  field: ce champ n'existe pas
  field_help: retirez-le ; les champs possibles sont {list}
  found: 'attendu : {expected}, trouvé : {found}'
  list_as_text: cette liste a été enregistrée comme un seul texte
  list_as_text_help: retirez les guillemets qui l'entourent
  required: ce champ est obligatoire
  required_help: ajoutez "{name}" avec {expected}
join:
  colon: '{first} : {second}'
  comma: '{first}, {second}'
  or: '{first} ou {last}'
  semicolon: '{first} ; {second}'
  would: '{program} {would}'
json:
  colon: un deux-points est attendu après la clé
  colon_help: ajoutez le deux-points
  comma: JSON n'admet pas de virgule après la dernière entrée
  comma_help: retirez cette virgule
  comment: JSON n'admet pas de commentaires
  comment_help: retirez le commentaire
  conflict: un conflit de fusion non résolu
  conflict_help: gardez un côté, et retirez les marqueurs
  control: un saut de ligne ou une tabulation dans le texte
  control_help: fermez le guillemet, ou écrivez \n ou \t
  early_end: le fichier se termine trop tôt
  early_end_help: fermez chaque [ et {
  escape: un échappement inconnu dans le texte
  escape_help: écrivez la barre oblique inverse \\
  invisible: un caractère invisible que JSON ne prend pas pour une espace
  invisible_help: supprimez-le, ou tapez une espace ordinaire
  key: une clé entre guillemets doubles est attendue
  key_help: mettez la clé entre guillemets, ou retirez ce qui est ici
  list: une virgule ou ] est attendue
  list_help: ajoutez la virgule après l'élément précédent
  map: une virgule ou } est attendue
  map_help: ajoutez la virgule après l'entrée précédente
  number: ce n'est pas un nombre JSON
  number_help: écrivez-le comme 10 ou 0.5, ou entre guillemets si c'est du texte
  open_text: le fichier se termine au milieu d'un texte
  open_text_help: fermez le guillemet
  quotes: JSON n'admet que les guillemets doubles droits
  quotes_help: utilisez " pour les clés et le texte
  trailing: du texte après la fin des paramètres
  trailing_help: retirez-le, ou une } qui ferme trop tôt
  value: une valeur est attendue
  value_help: mettez le texte entre guillemets, et écrivez true, false et null en minuscules
key:
  hooks: ces hooks ne s'exécutent jamais
  locked_help: la clé comptera de nouveau si ce verrou est levé
  misplaced: ceci n'est pas lu à cette profondeur
  misspelt: ce paramètre n'existe pas, il est donc sans effet
  option: c'est une option de la commande, pas un paramètre
  other_release: seule une autre version a ce champ
  other_release_help: choisissez votre version avec --like
  servers: les serveurs ne sont pas lus dans un fichier de paramètres
  servers_help: déplacez-les vers .mcp.json, ou ajoutez-les avec `claude mcp add`
  unknown: aucun paramètre de ce nom n'est connu
  unknown_help: retirez-le, sauf si une version plus récente ou un autre programme le lit
  unread_file: 'non lu : {reason}'
  untrusted: 'non appliqué depuis la couche {layer} : {reason}'
  untrusted_help: déplacez la clé vers une couche qui peut la définir, ou retirez-la
  variable: une variable n'est pas lue à cette profondeur
mcp:
  allowed: autorisé
  blocked: bloqué
migrate:
  current: 'rien à migrer : les réglages sont en version {version}'
  done: migré de la version {from} à la version {to}
  offer: 'nouvelles variables facultatives ; `strata hermes env set NAME` en enregistre une :'
  steps: 'changements, par version :'
model:
  alias: alias
  base_url: adresse
  model: modèle
  provider: fournisseur
not_set:
  help: '`{explain}` indique la règle de confiance'
  message: non défini
  not_obeyed: défini, mais pas appliqué
outcome:
  displaced: évincé
  duplicate: doublon
  excluded: exclu
  invalid: invalide
  merged: fusionné
  pinned: imposé
  separate: à part
  shadowed: supplanté
  untrusted: non fiable
  won: retenu
overview:
  check: '`strata {app} check` indique la solution'
  missing: rien trouvé pour {apps}
  more: et {count} de plus ; `strata {app} check` donne la liste complète
  next: les couches vont de la plus basse à la plus haute ; `strata APP explain KEY` dit pourquoi un réglage a sa valeur
  nothing: 'aucun réglage trouvé ; emplacements consultés :'
  one_value: 1 valeur
  overridden: toutes supplantées
  own_app: '`strata app MANIFEST show` lit votre propre application'
  sound: aucun problème
  subfolder: 'ceci est un sous-dossier, les réglages du projet sont donc ignorés ; démarrez dans {folder}'
  values: '{count} valeurs'
permission:
  at: '{rule} dans {place}'
  bare: la règle a des parenthèses vides
  bare_help: nommez l'outil seul
  blank: la règle est vide
  blank_help: retirez-la
  capital: le nom d'un outil commence par une majuscule
  capital_help: écrivez-le comme Bash ou Read
  covered: déjà autorisé par {rule}
  empty: la règle a des parenthèses vides
  empty_help: nommez l'outil seul, ou échappez-les en \(\)
  escapes: la règle échappe certaines parenthèses, et les autres ne sont pas équilibrées
  escapes_help: échappez-les toutes, ou aucune
  form: la règle n'est pas de la forme Tool ou Tool(content)
  form_help: terminez-la par sa parenthèse fermante
  glob: :* est réservé aux règles Bash
  glob_help: utilisez un motif, tel que Read(src/**)
  long: la règle dans {place}
  mcp: une règle MCP ne prend pas de parenthèses
  mcp_help: écrivez mcp__server ou mcp__server__tool
  overruled: 'ceci ne s''applique pas : la règle {list} {rule} l''emporte'
  overruled_help: dans toute couche, deny l'emporte sur ask, et ask sur allow ; retirez l'une des deux
  prefix: :* ne peut que terminer le préfixe d'une commande
  prefix_help: écrivez Bash(npm test:*), ou utilisez * seul comme joker
  redundant_help: retirez-la, sauf si ce fichier sert aussi sans l'autre
  same: identique à {rule}
  search: une règle WebSearch n'admet pas de jokers
  search_help: écrivez WebSearch seul, ou des mots exacts
  star: une règle allow ne peut pas avoir de * dans le nom de l'outil
  star_help: nommez chaque outil, ou utilisez mcp__server__*
  text: une règle doit être du texte
  text_help: écrivez-la comme "Bash(npm test:*)"
  unbalanced: les parenthèses de la règle ne sont pas équilibrées
  unbalanced_help: fermez-les, ou échappez une parenthèse littérale par une barre oblique inverse
  url: une règle WebFetch désigne un domaine, pas une URL
  url_help: écrivez WebFetch(domain:example.com)
policy:
  cache_unused: 'la stratégie en cache n''est pas utilisée : {why}'
  closed_by: sauf si la stratégie définit {key}
  displaced: évincé, donc non appliqué
  helper: programme auxiliaire
  in_force: le niveau {tier} est en vigueur
  locks: verrous
  more: et {count} de plus ; --json donne la liste complète
  no_lock: il n'existe pas de verrou pour cela
  none: aucune stratégie n'est en vigueur
  openings: un dépôt peut encore compléter
  used: 'celui-ci le fait : {place}'
  variables: variables
problems:
  cost: conséquence
  help: aide
  more: et {count} de plus ; `{check}` donne la liste complète
  open_bracket: 'ce crochet ou cette accolade n''est jamais fermé'
  open_bracket_help: 'ajoutez le ] ou } correspondant après sa dernière entrée'
  others: 'problèmes sur d''autres clés : {count} ; `{check}` les liste'
profile:
  because: raison
  cloned: '{name} créé, dans {path}, comme copie de {from}'
  confirm: Tapez {name} pour continuer
  container: 'gardent les droits existants : ceci est un conteneur ({sign})'
  created: '{name} créé, dans {path}'
  deleted: '{name} supprimé, dans {path}'
  home: dossier
  kept: rien n'a été supprimé
  managed: 'refusées : géré par {name} ({sign})'
  mode_followed: Hermes s'exécute dans un conteneur
  mode_ignored: ignoré ici ({sign})
  named: --profile le désigne
  overridden: mais ici HERMES_HOME choisit {path}
  private: mettent les dossiers en {mode} et les fichiers en 0600
  profile: profil
  sticky: active_profile le désigne
  used: '{name} est désormais utilisé, dans {path}'
  usual: aucun profil n'est désigné ni fixé
  variable: HERMES_HOME pointe dessus
  warning: Ceci supprime {path} avec ses clés, ses sessions et sa mémoire. C'est irréversible.
  writes: écritures
reason:
  dropped: écarté au chargement
  empty: une valeur vide n'efface rien
  hidden: masqué par {file}
  home: dans ce dossier car {why}
  ignored: 'tout le fichier est ignoré : {why}'
  left_out: écarté lors de la composition de {layer}
  listed: figure déjà dans {layer}
  misnamed: le nom doit être exactement settings.json ou settings.local.json
  moved: déplacé ou remplacé après la fusion
  one_variable: définit 1 variable
  overridden: remplacé par {place}
  overrides: '{layer} le remplace'
  own_folder: Claude Code ne lit ce fichier que s'il est lancé dans son dossier
  pins: '{layer} impose cette clé'
  same_file: c'est le fichier de l'utilisateur, fusionné une seule fois
  sources_flag: écarté par --setting-sources
  tier: le niveau {tier} est en vigueur à sa place
  unread: "le fichier n'est pas lu : {why}"
  untrusted_folder: ce dossier n'est pas approuvé
  variables: définit {count} variables
release:
  assumed: 'par hypothèse, {release} : aucune installation trouvée ; --like choisit une autre version'
  installed: 'selon {release} : la version {version} est installée, d''après {file}'
  named: selon {release}, comme demandé
  nearest: selon {app} {release}, la version connue la plus proche de {asked}
  newer: '{version} est plus récente que toute version connue ; elle est donc traitée comme {newest}'
  older: '{version} est plus ancienne que toute version connue ; elle est donc traitée comme {oldest}'
  specification: la spécification écrite
  written: 'selon {release} : aucune installation trouvée, et {file} contient {mark}'
roles:
  address: adresse de {service}
  api_key: clé d'API pour {service}
  app_id: identifiant de votre application sur {service}
  app_token: jeton d'application pour {service}
  bot_token: jeton de votre bot {service}
  callback: adresse des événements échangés avec {service}
  channel: le canal ou sujet que l'agent utilise sur {service}
  cipher_key: clé des messages chiffrés sur {service}
  contacts: si les nouveaux contacts sur {service} sont acceptés d'office
  credentials: clé du compte de service pour {service}
  enabled: si {service} est démarré
  everyone: si n'importe qui peut parler à l'agent sur {service}
  groups: les groupes de {service} où l'agent répond
  home: où vont les avis et les résultats planifiés sur {service}
  home_name: nom affiché du canal principal sur {service}
  identity: identité de l'agent sur {service}
  markdown: si les messages sur {service} utilisent Markdown
  mention: si l'agent attend d'être mentionné sur {service}
  mention_patterns: ce qui compte comme mention sur {service}
  model_name: le nom de modèle qu'annonce {service}
  no_mention: où aucune mention n'est nécessaire sur {service}
  password: mot de passe pour {service}
  port: numéro de port pour {service}
  prefill: fichier de messages que {service} place avant chaque conversation
  profile: profil à utiliser avec {service}
  program: le programme sur lequel tourne {service}
  progress: comment {service} affiche la progression d'un outil ; remplacée par display.tool_progress
  project: identifiant de votre projet ou organisation sur {service}
  prompt: invite système que {service} ajoute sans jamais la conserver
  proxy: proxy pour joindre {service}
  public_key: clé publique pour {service}
  reactions: si l'agent réagit aux messages sur {service}
  region: région de {service}
  sandbox: si l'environnement de test de {service} est utilisé
  secret: secret qui authentifie votre application auprès de {service}
  sender: ce que doit déclarer un événement signé de {service}
  telemetry: si {service} peut collecter des données d'utilisation
  threads: comment les réponses forment des fils sur {service}
  tls: si {service} est joint par TLS
  token: jeton d'accès pour {service}
  turns: nombre maximal d'étapes de {service} par demande
  users: qui peut parler à l'agent sur {service}, séparés par des virgules
  wait: combien de secondes attendre sur {service}
rule:
  append: les listes des couches sont réunies
  deep: les tables sont fusionnées nom par nom
  intersect: seul compte ce qui figure dans la liste de chaque couche
  keyed: les entrées sont réunies par nom ; une plus haute remplace entièrement une plus basse
  pinned: la valeur imposée remplace toutes les autres
  replace: la couche la plus haute l'emporte
  trusted: la plus haute couche admise par les règles de confiance l'emporte
  union: les listes des couches sont réunies, sans doublons
secret:
  committed: un secret dans un fichier partagé par git
  committed_help: déplacez-le dans l'environnement ou un fichier privé, et remplacez-le s'il a déjà été poussé
  in_rule: cette règle contient un secret
  in_rule_help: retirez la règle et remplacez le secret ; passez le nouveau dans une variable
  readable: tout utilisateur peut lire ce fichier de secrets (mode {mode})
  readable_help: lancez chmod 600 sur {file}
setup:
  agent: Agent
  choose: Numéros ou noms, séparés par des virgules
  complete: rien ne manque dans {path}
  gateway: Messagerie
  home: Configuration de {path} ({reason}).
  instead: '`{command} env known` liste les variables et `{command} env set NAME` en enregistre une depuis l''entrée standard'
  keys: Seul ce qui manque est proposé. Entrée passe, q quitte et `lang CODE` change de langue.
  model: Fournisseurs de modèles
  needed_by: requise par {tools}
  no_terminal: setup a besoin d'un terminal pour poser ses questions
  not_listed: Ce n'est pas dans la liste.
  see: voir {url}
  terminal: Terminal
  tools: Outils et compétences
  tts: Voix
severity:
  error: erreur
  note: note
  warning: avertissement
show:
  defaults: '{count} valeurs par défaut sont omises ; --defaults ou une KEY les affiche'
  nothing: rien n'est défini ; `{sources}` liste les emplacements consultés
sources:
  heading: '{app}, par priorité croissante :'
  keys: '{count} clés'
  one_key: 1 clé
status:
  absent: absent
  displaced: évincé
  duplicate: doublon
  empty: vide
  excluded: exclu
  invalid: invalide
  loaded: chargé
  skipped: ignoré
step:
  alias: écrit sous l'alias {alias}
  default_model: la valeur par défaut est {model}
  expanded: '{token} est développé'
  from_environment: '{token} est développé depuis l''environnement'
  model: le modèle est {model}
  model_alias: l'alias {name} est remplacé par son entrée
  stands_for: '{name} désigne {model}'
  unexpanded: '{token} reste tel quel : la variable n''est pas définie'
toml:
  duplicate_help: réunissez les deux, ou retirez-en une
  syntax: 'TOML non valide : {parser}'
  syntax_help: écrivez chaque paramètre `key = value`, avec le texte entre guillemets
trust:
  any_layer: '{value} l''emporte dans toute couche, et {layer} l''a'
  because: '{refusal}, car {because}'
  may_tighten: '{layer} ne peut que durcir ce paramètre'
  not: '{layer} ne peut pas définir ceci'
  only: lu seulement dans {list}
  other: une autre couche en décide
  sets: '{layer} définit {key}'
  strictest: la valeur la plus stricte l'emporte, et {layer} est plus strict
  tiers: 'lu seulement dans ces niveaux de stratégie : {list}'
  tightens: '{layer} durcit ce paramètre'
  whole: toute la valeur vient de {layer}
type:
  above: '{number} supérieur à {min}'
  any: une valeur quelconque
  at_least: '{number} d''au moins {min}'
  at_most: '{number} d''au plus {max}'
  between: '{from} et d''au plus {max}'
  bool: un booléen
  filled: du texte non vide
  list: une liste
  long_list: une liste de {min_len} ou plus
  map: une table
  number: un nombre
  text: du texte
  timestamp: un horodatage
  true_or_false: true ou false
  whole: un nombre entier
undo:
  by_hand: 'rétablissez-le avec `{set}` ou `{unset}`, ou à la main'
  done: dernière modification annulée
  unchanged: la dernière modification était déjà annulée
watch:
  blocked: 'bloqué'
  changed: 'modifié'
  kept: 'les réglages restent tels quels'
  live: 'immédiat'
  more: 'et {count} de plus ; --json les liste tous'
  next_request: 'à la prochaine requête'
  no_effect: 'aucun réglage en vigueur ne diffère'
  ready: 'surveillance de {app} ; fichiers lus : {count} ; Ctrl-C pour arrêter'
  rejected: 'rejeté'
  restart: 'au redémarrage'
  see_show: '`{show}` affiche les réglages actuels'
  unset: '(non défini)'
written:
  changed: modifié
  created: créé
  deleted: supprimé
  dry_run: 'simulation : rien n''a été écrit'
yaml:
  after_quote: du texte suit le guillemet fermant
  after_quote_help: mettez toute la valeur entre guillemets, et échappez ceux qu'elle contient
  alias: cet alias ne désigne aucune ancre plus haut
  alias_help: définissez d'abord l'ancre, ou mettez entre guillemets un texte commençant par `*`
  bom: une marque d'ordre des octets se trouve dans le fichier
  bom_help: retirez-la
  brackets: les crochets ou accolades ne correspondent pas
  brackets_help: fermez chaque `[` et `{`, ou mettez le texte entre guillemets
  colon: un `:` ne peut pas introduire de valeur ici
  colon_help: 'mettez entre guillemets un texte contenant `: `, ou vérifiez l''indentation de cette ligne'
  comma: une virgule ou un signe fermant est attendu
  comma_help: ajoutez-le, ou mettez entre guillemets un élément contenant `{`, `}`, `[` ou `]`
  comment: un commentaire demande une espace avant `#`
  comment_help: ajoutez l'espace
  escape: cet échappement n'est pas valide
  escape_help: doublez la barre oblique inverse, ou utilisez des guillemets simples
  indent: ceci ne s'accorde pas avec les entrées au-dessus
  indent_help: alignez-le sur les entrées de même niveau
  item: un élément `-` ne peut pas commencer ici
  item_help: commencez-le sur sa propre ligne, ou mettez-le entre guillemets
  key: '`:` est attendu après une clé'
  key_help: 'écrivez `key: value`, avec une espace après le deux-points'
  open_quote: un guillemet n'est pas fermé
  open_quote_help: ajoutez le guillemet fermant
  other: ce n'est pas du YAML valide
  other_help: vérifiez l'indentation, et mettez entre guillemets le texte à symboles
  start: un texte sans guillemets ne peut pas commencer par ce caractère
  start_help: mettez toute la valeur entre guillemets si c'est du texte
  tab: une tabulation ne peut pas indenter du YAML
  tab_help: indentez avec des espaces
