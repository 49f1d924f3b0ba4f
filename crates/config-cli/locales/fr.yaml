# Model-translated from en.yaml.
ask:
  unseen: '{name} (saisie masquée)'
check:
  clean: 'aucun problème (fichiers vérifiés : {files})'
  counts: 'erreurs : {errors}, avertissements : {warnings}, notes : {notes} (fichiers vérifiés : {files})'
  fixable: --fix en corrige {count}
  fixed: 'corrigés : {count} ; `undo` l''annule'
  more: 'autres notes : {kinds} ; --all les affiche'
  no_files: aucun fichier de réglages trouvé ; `sources` montre où il a été cherché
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
  reordered: les mêmes éléments, dans un autre ordre ou nombre
edit:
  added: '{value} ajouté à {key}'
  added_already: 'aucun changement : {key} contient déjà {value}'
  removed: '{value} retiré de {key}'
  removed_already: 'aucun changement : {key} ne contient pas {value} dans cette couche'
  set: '{key} = {value} défini'
  set_already: 'aucun changement : {key} vaut déjà {value}'
  unset: '{key} retiré'
  unset_already: 'aucun changement : {key} n''est pas défini dans cette couche'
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
outcome:
  displaced: évincé
  duplicate: doublon
  excluded: exclu
  invalid: invalide
  merged: fusionné
  pinned: imposé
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
  values: '{count} valeurs'
policy:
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
  more: et {count} de plus ; `check` donne la liste complète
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
release:
  nearest: selon {app} {release}, la version connue la plus proche de {asked}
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
  keyed: les entrées sont réunies par nom ; une plus haute remplace entièrement une plus basse
  pinned: la valeur imposée remplace toutes les autres
  replace: la couche la plus haute l'emporte
  trusted: la plus haute couche admise par les règles de confiance l'emporte
  union: les listes des couches sont réunies, sans doublons
said:
  alias: écrit sous l'alias {alias}
  any_layer: '{value} l''emporte dans toute couche, et {layer} l''a'
  default_model: la valeur par défaut est {model}
  did_you_mean: vouliez-vous dire {name} ?
  dropped: écarté au chargement
  empty: une valeur vide n'efface rien
  expanded: '{token} est développé'
  from_environment: '{token} est développé depuis l''environnement'
  hidden: masqué par {file}
  home: dans ce dossier car {why}
  instead: '`{command} env known` liste les variables et `{command} env set NAME` en enregistre une depuis l''entrée standard'
  left_out: écarté lors de la composition de {layer}
  listed: figure déjà dans {layer}
  model: le modèle est {model}
  model_alias: l'alias {name} est remplacé par son entrée
  moved: déplacé ou remplacé après la fusion
  no_terminal: setup a besoin d'un terminal pour poser ses questions
  not_set: non défini
  one_variable: définit 1 variable
  only: lu seulement dans {list}
  overrides: '{layer} le remplace'
  own_folder: Claude Code ne lit ce fichier que s'il est lancé dans son dossier
  pins: '{layer} impose cette clé'
  same_file: c'est le fichier de l'utilisateur, fusionné une seule fois
  sources_flag: écarté par --setting-sources
  stands_for: '{name} désigne {model}'
  strictest: la valeur la plus stricte l'emporte, et {layer} est plus strict
  tier: le niveau {tier} est en vigueur à sa place
  tiers: 'lu seulement dans ces niveaux de stratégie : {list}'
  unexpanded: '{token} reste tel quel : la variable n''est pas définie'
  variables: définit {count} variables
  voided: 'tout le fichier est ignoré : {why}'
  whole: toute la valeur vient de {layer}
setup:
  agent: Agent
  choose: Numéros ou noms, séparés par des virgules
  complete: rien ne manque dans {path}
  gateway: Messagerie
  home: Configuration de {path} ({reason}).
  keys: Seul ce qui manque est proposé. Entrée passe, q quitte et `lang CODE` change de langue.
  model: Fournisseurs de modèles
  needed_by: requise par {tools}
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
  nothing: rien n'est défini ; `sources` liste les emplacements consultés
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
undo:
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
  unset: '(non défini)'
written:
  changed: modifié
  created: créé
  deleted: supprimé
  dry_run: 'simulation : rien n''a été écrit'
