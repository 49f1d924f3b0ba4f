# Generated from the messages in the code: do not edit.
ask:
  unseen: '{name} (typing is hidden)'
check:
  clean: 'no problems (files checked: {files})'
  counts: 'errors: {errors}, warnings: {warnings}, notes: {notes} (files checked: {files})'
  fixable: --fix mends {count}
  fixed: 'fixed: {count}; `undo` takes this back'
  more: 'more notes: {kinds}; --all lists them'
  no_files: no settings file was found; `sources` shows where it was looked for
  nothing_fixed: nothing here is safe to fix unasked
console:
  failed: 'the output could not be written: {error}'
cost:
  file: the whole file is ignored
  item: the entry is ignored
  key: the key is ignored
diff:
  heading: '{from} → {to}: {count} changed, {loose} looser'
  loosens: loosens
  none: '{from} → {to}: no change'
  now: now
  obeyed_only: written the same, but obeyed differently
  reordered: the same items, in another order or number
edit:
  added: added {value} to {key}
  added_already: 'no change: {key} already has {value}'
  removed: removed {value} from {key}
  removed_already: 'no change: {key} does not have {value} in this layer'
  set: set {key} = {value}
  set_already: 'no change: {key} is already {value}'
  unset: unset {key}
  unset_already: 'no change: {key} is not set in this layer'
env:
  absent: '{name} is not in the file'
  also_set: also set in the environment
  no_match: no known variable matches {word}
  none: no variable is set in {file}
  not_set: (not set)
  removed: removed {name}
  saved: saved {name}
  unchanged: '{name} has that value already'
explain:
  cascade: 'before the trust rules: {value}'
  help_pinned: an administrator pins this key; no other file can change it
  help_policy: policy sets this; only an administrator can change it
  help_shadowed: change it in the {layer} layer, or remove it there
  help_untrusted: set it in a layer that is trusted for it
  not_obeyed: '{key} is set, but not obeyed'
  not_set: '{key} is not set'
fleet:
  ago: '{span} ago'
  changed: fetched a new policy
  confirm: Type {word} to consent
  confirmed: confirmed
  consent: consent
  consent_given: given
  consent_none: not given
  consent_outdated: given to an earlier policy only
  consented: consent is given to this policy
  digest: digest
  failed: failed
  held_back: held back
  in_force: in force
  never: nothing fetched yet
  not_modified: not modified, says the server
  revoked: consent is revoked
  same: fetched the same policy again
  url: address
flowcast:
  command: command
  dry_run: 'dry run: nothing was started'
  folder: folder
  timeout: timeout
  unattended: '{executor} runs with {flag}, so it will not ask for permission'
  variable: variable
get:
  masked: a secret is masked; --reveal shows it
helper:
  default: its static default
  failure: failure
  named_by: named by
  not_run: 'nothing: it was not run'
  nothing: nothing
  output: its output
  program: program
  refresh: refresh
  retained: its last good output
  serving: serving
  timeout: timeout
mcp:
  allowed: allowed
  blocked: blocked
migrate:
  current: 'nothing to migrate: the settings are at version {version}'
  done: migrated from version {from} to {to}
  offer: 'new optional variables; `strata hermes env set NAME` saves one:'
  steps: 'changes, by version:'
model:
  alias: alias
  base_url: address
  model: model
  provider: provider
outcome:
  displaced: displaced
  duplicate: duplicate
  excluded: excluded
  invalid: invalid
  merged: merged
  pinned: pinned
  shadowed: shadowed
  untrusted: untrusted
  won: won
overview:
  check: '`strata {app} check` gives the way out'
  missing: nothing found for {apps}
  more: and {count} more; `strata {app} check` lists them all
  next: layers are listed lowest first; `strata APP explain KEY` says why a setting has its value
  nothing: 'no settings found; these places were looked at:'
  one_value: 1 value
  overridden: all overridden
  own_app: '`strata app MANIFEST show` reads an app of your own'
  sound: no problems
  values: '{count} values'
policy:
  closed_by: unless policy sets {key}
  displaced: displaced, and so not enforced
  helper: helper
  in_force: the {tier} tier is in force
  locks: locks
  more: and {count} more; --json lists them all
  no_lock: there is no lock for it
  none: no policy is in force
  openings: a repository can still add to
  used: 'this one does: {place}'
  variables: variables
problems:
  cost: cost
  help: help
  more: and {count} more; `check` lists them all
profile:
  because: because
  cloned: created {name}, at {path}, as a copy of {from}
  confirm: Type {name} to go on
  container: 'keep existing modes: this is a container ({sign})'
  created: created {name}, at {path}
  deleted: deleted {name}, at {path}
  home: home
  kept: nothing was deleted
  managed: 'refused: managed by {name} ({sign})'
  mode_followed: Hermes runs inside a container
  mode_ignored: ignored here ({sign})
  named: --profile names it
  overridden: but HERMES_HOME chooses {path} here
  private: make folders {mode} and files 0600
  profile: profile
  sticky: active_profile names it
  used: now using {name}, at {path}
  usual: no profile is named or sticky
  variable: HERMES_HOME points at it
  warning: This deletes {path} with its keys, sessions and memories. It cannot be undone.
  writes: writes
release:
  nearest: following {app} {release}, the nearest known release to {asked}
roles:
  address: address of {service}
  api_key: API key for {service}
  app_id: ID of your app on {service}
  app_token: app-level token for {service}
  bot_token: token of your {service} bot
  callback: address for events from or to {service}
  channel: the channel or topic that the agent uses on {service}
  cipher_key: key to encrypted messages on {service}
  contacts: whether new contacts on {service} are accepted unasked
  credentials: service account key for {service}
  enabled: whether {service} is started
  everyone: whether anyone at all may talk to the agent on {service}
  groups: the groups on {service} that the agent answers in
  home: where notices and scheduled results go on {service}
  home_name: the name shown for the home channel on {service}
  identity: who the agent is on {service}
  markdown: whether messages on {service} use Markdown
  mention: whether the agent waits to be mentioned on {service}
  mention_patterns: what counts as a mention on {service}
  model_name: the model name that {service} announces
  no_mention: where no mention is needed on {service}
  password: password for {service}
  port: port number for {service}
  prefill: file of messages that {service} puts before each conversation
  profile: named profile to use with {service}
  program: the program that {service} runs on
  progress: how {service} shows a tool's progress; replaced by display.tool_progress
  project: ID of your project or organisation on {service}
  prompt: system prompt that {service} adds and never stores
  proxy: proxy on the way to {service}
  public_key: public key for {service}
  reactions: whether the agent reacts to messages on {service}
  region: region of {service}
  sandbox: whether the test environment of {service} is used
  secret: secret that proves your app to {service}
  sender: what a signed event from {service} must claim
  telemetry: whether {service} may collect usage data
  threads: how replies are threaded on {service}
  tls: whether {service} is reached over TLS
  token: access token for {service}
  turns: the most steps that {service} takes for one request
  users: who may talk to the agent on {service}, separated by commas
  wait: how many seconds to wait on {service}
rule:
  append: lists are joined across layers
  deep: maps are merged name by name
  keyed: entries are joined by name; a higher one replaces a lower one whole
  pinned: the pinned value replaces all others
  replace: the highest layer wins
  trusted: the highest layer that the trust rules admit wins
  union: lists are joined across layers, without repeats
said:
  alias: written as {alias}, an alias
  any_layer: '{value} in any layer wins, and {layer} has it'
  default_model: the default is {model}
  did_you_mean: did you mean {name}?
  dropped: dropped while loading
  empty: an empty one clears nothing
  expanded: '{token} is expanded'
  from_environment: '{token} is expanded from the environment'
  hidden: hidden by {file}
  home: in this home because {why}
  instead: '`{command} env known` lists the variables, and `{command} env set NAME` saves one from standard input'
  left_out: left out when {layer} was put together
  listed: already listed in {layer}
  model: the model is {model}
  model_alias: the alias {name} is replaced by its entry
  moved: moved or replaced after the merge
  no_terminal: setup needs a terminal to ask on
  not_set: not set
  one_variable: defines 1 variable
  only: read only from {list}
  overrides: '{layer} overrides it'
  own_folder: Claude Code reads this file only when started in its folder
  pins: '{layer} pins this key'
  same_file: this is the user's file, which is merged once
  sources_flag: left out by --setting-sources
  stands_for: '{name} stands for {model}'
  strictest: the strictest value wins, and {layer} is stricter
  tier: the {tier} tier is in force instead
  tiers: 'read only from these policy tiers: {list}'
  unexpanded: '{token} is left as written: the variable is not set'
  variables: defines {count} variables
  voided: 'the whole file is ignored: {why}'
  whole: the whole value comes from {layer}
setup:
  agent: Agent
  choose: Numbers or names, with commas between
  complete: nothing is missing in {path}
  gateway: Messaging
  home: Setting up {path} ({reason}).
  keys: Only what is missing is offered. Enter skips, q quits, and `lang CODE` changes the language.
  model: Model providers
  needed_by: needed by {tools}
  not_listed: That is not in the list.
  see: see {url}
  terminal: Terminal
  tools: Tools and skills
  tts: Speech
severity:
  error: error
  note: note
  warning: warning
show:
  defaults: '{count} defaults are left out; --defaults or a KEY shows them'
  nothing: nothing is set; `sources` lists the places looked at
sources:
  heading: '{app}, lowest precedence first:'
  keys: '{count} keys'
  one_key: 1 key
status:
  absent: absent
  displaced: displaced
  duplicate: duplicate
  empty: empty
  excluded: excluded
  invalid: invalid
  loaded: loaded
  skipped: skipped
undo:
  done: took back the last edit
  unchanged: the last edit had already been taken back
watch:
  blocked: blocked
  changed: changed
  kept: the settings stay as they were
  live: live
  more: and {count} more; --json lists them all
  next_request: on the next request
  no_effect: no setting in force differs
  ready: 'watching {app}; files read: {count}; Ctrl-C stops'
  rejected: rejected
  restart: on restart
  unset: (not set)
written:
  changed: changed
  created: created
  deleted: deleted
  dry_run: 'dry run: nothing was written'
