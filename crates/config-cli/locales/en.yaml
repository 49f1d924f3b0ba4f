# Generated from the messages in the code: do not edit.
ask:
  unseen: '{name} (typing is hidden)'
check:
  alike: '{message}; the same goes for {count} more: {items}'
  clean: 'no problems (files checked: {files})'
  counts: 'errors: {errors}, warnings: {warnings}, notes: {notes} (files checked: {files})'
  fixable: --fix repairs {count}
  fixed: 'fixed: {count}; `{undo}` takes this back'
  more: 'more notes: {kinds}; --all lists them'
  no_files: no settings file was found; `{sources}` shows where it was looked for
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
  only_in: '{problem} (only in {side})'
  reordered: the same items, in another order or number
dotenv:
  after_quote: text follows the quote that closes this one
  line_help: write NAME=value or NAME="value"
  name: what precedes `=` is not one name
  open_quote: this quote is never closed
edit:
  added: added {value} to {key}
  added_already: 'no change: {key} already has {value}'
  masked_item: '`{unset}` removes the first such item'
  moved: moved {what} from {from} to {to}
  no_list: use `{add}` to start one
  not_a_list: use `{set}` or `{unset}` for this key
  past_end: count from 0, or use `{add}` to append
  removed: removed {value} from {key}
  removed_already: 'no change: {key} does not have {value} in this layer'
  saved: saved
  see_explain: '`{explain}` lists every candidate'
  set: set {key} = {value}
  set_already: 'no change: {key} is already {value}'
  unset: unset {key}
  unset_already: 'no change: {key} is not set in this layer'
  would_be_saved: would be saved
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
  default: 'default: {value}'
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
  signed: signed
  unusable: not used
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
help:
  correct: correct the value, or remove it
  did_you_mean: did you mean {name}?
  list: 'put it in a list: [ … ]'
  move: move it to {home}
  'null': null does not unset a key; remove the key
  remove: remove it
  rename: rename it to "{to}"
  set_tag: set "{tag}" to {expected}
  unquote: remove the quotes
  write_as: write it as {kind}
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
invalid:
  expected: expected {expected}
  field: no such field
  field_help: remove it; the fields here are {list}
  found: expected {expected}, found {found}
  list_as_text: this list was saved as one piece of text
  list_as_text_help: remove the quotes around it
  required: this field is required
  required_help: add "{name}" with {expected}
join:
  colon: '{first}: {second}'
  comma: '{first}, {second}'
  or: '{first} or {last}'
  semicolon: '{first}; {second}'
  would: '{program} {would}'
json:
  colon: expected a colon after the key
  colon_help: add the colon
  comma: JSON allows no comma after the last entry
  comma_help: remove this comma
  comment: JSON allows no comments
  comment_help: remove the comment
  conflict: an unresolved merge conflict
  conflict_help: keep one side, and remove the markers
  control: a line break or tab inside text
  control_help: close the quote, or write it as \n or \t
  early_end: the file ends too early
  early_end_help: close every [ and {
  escape: an unknown escape inside text
  escape_help: write a backslash as \\
  invisible: an invisible character that JSON does not take for a space
  invisible_help: delete it, or type a plain space
  key: expected a key in double quotes
  key_help: quote the key, or remove what is here
  list: expected a comma or ]
  list_help: add the comma after the previous item
  map: expected a comma or }
  map_help: add the comma after the previous entry
  number: not a JSON number
  number_help: write it like 10 or 0.5, or quote it if it is text
  open_text: the file ends inside text
  open_text_help: close the quote
  quotes: JSON allows only straight double quotes
  quotes_help: use " for keys and text
  trailing: text after the end of the settings
  trailing_help: remove it, or a } that closes too early
  value: expected a value
  value_help: quote text, and write true, false and null in lower case
key:
  hooks: these hooks never run
  locked_help: it counts again if that lock is lifted
  misplaced: this is not read at this depth
  misspelt: no such setting, so this has no effect
  option: this is an option of the command, not a setting
  other_release: only another release has this field
  other_release_help: choose the release that you run with --like
  servers: servers are not read from a settings file
  servers_help: move them to .mcp.json, or add them with `claude mcp add`
  unknown: no setting of this name is known
  unknown_help: remove it, unless a newer release or another program reads it
  unread_file: 'not read: {reason}'
  untrusted: 'not obeyed from the {layer} layer: {reason}'
  untrusted_help: move it to a layer that may set it, or remove it
  variable: a variable is not read at this depth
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
not_set:
  help: '`{explain}` names the trust rule'
  message: not set
  not_obeyed: set, but not obeyed
outcome:
  displaced: displaced
  duplicate: duplicate
  excluded: excluded
  invalid: invalid
  merged: merged
  pinned: pinned
  separate: separate
  shadowed: shadowed
  untrusted: untrusted
  won: won
overview:
  check: '`strata {app} check` says what to do'
  missing: nothing found for {apps}
  more: and {count} more; `strata {app} check` lists them all
  next: layers are listed lowest first; `strata APP explain KEY` says why a setting has its value
  nothing: 'no settings found; these places were looked at:'
  one_value: 1 value
  overridden: all overridden
  own_app: '`strata app MANIFEST show` reads an app of your own'
  sound: no problems
  subfolder: this is a subfolder, so the project's settings are skipped; start in {folder}
  values: '{count} values'
permission:
  at: '{rule} at {place}'
  bare: the rule has empty parentheses
  bare_help: name the tool alone
  blank: the rule is blank
  blank_help: remove it
  capital: a tool's name starts with a capital
  capital_help: write it like Bash or Read
  covered: already allowed by {rule}
  empty: the rule has empty parentheses
  empty_help: name the tool alone, or escape them as \(\)
  escapes: the rule escapes some parentheses, and the others do not balance
  escapes_help: escape all of them, or none
  form: the rule is not of the form Tool or Tool(content)
  form_help: end it with its closing parenthesis
  glob: :* is only for Bash rules
  glob_help: use a glob, such as Read(src/**)
  long: the rule at {place}
  mcp: an MCP rule takes no parentheses
  mcp_help: write mcp__server or mcp__server__tool
  overruled: 'this does not apply: the {list} rule {rule} wins'
  overruled_help: deny beats ask, and ask beats allow, in any layer; remove one of the two
  prefix: :* can only end a command's prefix
  prefix_help: write Bash(npm test:*), or use * alone as a wildcard
  redundant_help: remove it, unless this file is also used without the other
  same: the same as {rule}
  search: a WebSearch rule takes no wildcards
  search_help: write WebSearch alone, or exact words
  star: an allow rule cannot have * in the tool's name
  star_help: name each tool, or use mcp__server__*
  text: a rule must be text
  text_help: write it like "Bash(npm test:*)"
  unbalanced: the rule's parentheses do not balance
  unbalanced_help: close them, or escape a literal one with a backslash
  url: a WebFetch rule names a domain, not a URL
  url_help: write WebFetch(domain:example.com)
policy:
  cache_unused: 'the cached policy is not used: {why}'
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
  more: and {count} more; `{check}` lists them all
  open_bracket: this bracket is never closed
  open_bracket_help: add the matching ] or } after its last entry
  others: 'problems with other keys: {count}; `{check}` lists them'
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
reason:
  dropped: dropped while loading
  empty: an empty one clears nothing
  hidden: hidden by {file}
  home: in this home because {why}
  ignored: 'the whole file is ignored: {why}'
  left_out: left out when {layer} was put together
  listed: already listed in {layer}
  misnamed: the name must be exactly settings.json or settings.local.json
  moved: moved or replaced after the merge
  one_variable: defines 1 variable
  overridden: overridden by {place}
  overrides: '{layer} overrides it'
  own_folder: Claude Code reads this file only when started in its folder
  pins: '{layer} pins this key'
  same_file: this is the user's file, which is merged once
  sources_flag: left out by --setting-sources
  tier: the {tier} tier is in force instead
  unread: 'the file is not read: {why}'
  untrusted_folder: this folder is not trusted
  variables: defines {count} variables
release:
  assumed: 'assuming {release}: no install was found; --like chooses another release'
  installed: 'following {release}: version {version} is installed, as {file} shows'
  named: following {release}, as asked
  nearest: following {app} {release}, the nearest known release to {asked}
  newer: '{version} is newer than any known release, so it is taken to behave as {newest} does'
  older: '{version} is older than any known release, so it is taken to behave as {oldest} does'
  specification: the written specification
  written: 'following {release}: no install was found, and {file} has {mark}'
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
  intersect: only what every layer's list has counts
  keyed: entries are joined by name; a higher one replaces a lower one whole
  pinned: the pinned value replaces all others
  replace: the highest layer wins
  trusted: the highest layer that the trust rules admit wins
  union: lists are joined across layers, without repeats
secret:
  committed: a secret in a file that is shared through git
  committed_help: move it to the environment or a private file, and replace it if it was ever pushed
  in_rule: this rule holds a secret
  in_rule_help: remove the rule and replace the secret; pass the new one in a variable
  readable: every user can read this file of secrets (mode {mode})
  readable_help: run chmod 600 on {file}
setup:
  agent: Agent
  choose: Numbers or names, with commas between
  complete: nothing is missing in {path}
  gateway: Messaging
  home: Setting up {path} ({reason}).
  instead: '`{command} env known` lists the variables, and `{command} env set NAME` saves one from standard input'
  keys: Only what is missing is offered. Enter skips, q quits, and `lang CODE` changes the language.
  model: Model providers
  needed_by: needed by {tools}
  no_terminal: setup needs a terminal to ask on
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
  nothing: nothing is set; `{sources}` lists the places looked at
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
step:
  alias: written as {alias}, an alias
  default_model: the default is {model}
  expanded: '{token} is expanded'
  from_environment: '{token} is expanded from the environment'
  model: the model is {model}
  model_alias: the alias {name} is replaced by its entry
  stands_for: '{name} stands for {model}'
  unexpanded: '{token} is left as written: the variable is not set'
toml:
  duplicate_help: join the two, or remove one
  syntax: '{parser}'
  syntax_help: write each setting as `key = value`, with text in quotes
trust:
  any_layer: '{value} in any layer wins, and {layer} has it'
  because: '{refusal}, because {because}'
  may_tighten: '{layer} may only tighten this setting'
  not: '{layer} may not set this'
  only: read only from {list}
  other: another layer decides it
  sets: '{layer} sets {key}'
  strictest: the strictest value wins, and {layer} is stricter
  tiers: 'read only from these policy tiers: {list}'
  tightens: '{layer} tightens this setting'
  whole: the whole value comes from {layer}
type:
  above: '{number} above {min}'
  any: any value
  at_least: '{number} of at least {min}'
  at_most: '{number} of at most {max}'
  between: '{from} and at most {max}'
  bool: a boolean
  filled: text that is not empty
  list: a list
  long_list: a list of {min_len} or more
  map: a map
  number: a number
  text: text
  timestamp: a timestamp
  true_or_false: true or false
  whole: a whole number
undo:
  by_hand: change it back with `{set}` or `{unset}`, or by hand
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
  see_show: '`{show}` gives the settings as they are now'
  unset: (not set)
written:
  changed: changed
  created: created
  deleted: deleted
  dry_run: 'dry run: nothing was written'
yaml:
  after_quote: there is more text after the closing quote
  after_quote_help: quote the whole value, and escape the quotes inside it
  alias: this alias names no anchor above it
  alias_help: define the anchor first, or quote text that starts with `*`
  bom: a byte-order mark stands inside the file
  bom_help: remove it
  brackets: the brackets do not match
  brackets_help: close each `[` and `{`, or quote the text
  colon: a `:` cannot start a value here
  colon_help: 'quote text that holds `: `, or check this line''s indentation'
  comma: expected a comma or a closing bracket
  comma_help: add it, or quote an item that holds `{`, `}`, `[` or `]`
  comment: a comment needs a space before `#`
  comment_help: add the space
  escape: this is not a valid escape
  escape_help: double the backslash, or use single quotes
  indent: this does not fit the entries above it
  indent_help: line it up with the entries that it belongs with
  item: a `-` item cannot start here
  item_help: start it on a line of its own, or quote it
  key: expected `:` after a key
  key_help: 'write `key: value`, with a space after the colon'
  open_quote: a quote is not closed
  open_quote_help: add the closing quote
  other: this is not valid YAML
  other_help: check the indentation, and quote text with symbols
  start: unquoted text cannot start with this character
  start_help: put the whole value in quotes if it is meant as text
  tab: a tab cannot indent YAML
  tab_help: indent with spaces
