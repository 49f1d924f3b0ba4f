# Model-translated from en.yaml.
ask:
  unseen: '{name} (введення приховано)'
check:
  alike: '{message}; те саме стосується ще {count}: {items}'
  clean: 'проблем немає (перевірено файлів: {files})'
  counts: 'помилок: {errors}, попереджень: {warnings}, приміток: {notes} (перевірено файлів: {files})'
  fixable: --fix виправить {count}
  fixed: 'виправлено: {count}; `{undo}` скасує це'
  more: 'інші примітки: {kinds}; --all покаже їх'
  no_files: файл налаштувань не знайдено; `{sources}` покаже, де його шукали
  nothing_fixed: тут немає нічого, що можна безпечно виправити без запиту
console:
  failed: 'не вдалося записати вивід: {error}'
cost:
  file: увесь файл ігнорується
  item: запис ігнорується
  key: ключ ігнорується
diff:
  heading: '{from} → {to}: змінено {count}, послаблено {loose}'
  loosens: послаблює
  none: '{from} → {to}: без змін'
  now: зараз
  obeyed_only: записано так само, але виконується інакше
  only_in: '{problem} (лише в {side})'
  reordered: ті самі елементи в іншому порядку або кількості
dotenv:
  after_quote: після лапок, що закривають ці, є текст
  line_help: пишіть NAME=value або NAME="value"
  name: перед `=` стоїть не одна назва
  open_quote: ці лапки ніде не закрито
edit:
  added: додано {value} до {key}
  added_already: 'без змін: {key} уже містить {value}'
  masked_item: '`{unset}` вилучає перший такий елемент'
  moved: '{what} переміщено з {from} до {to}'
  no_list: 'почніть список через `{add}`'
  not_a_list: 'для цього ключа скористайтеся `{set}` або `{unset}`'
  past_end: 'рахуйте від 0 або додайте в кінець через `{add}`'
  removed: вилучено {value} з {key}
  removed_already: 'без змін: {key} не містить {value} у цьому шарі'
  saved: збережено
  see_explain: '`{explain}` показує всіх кандидатів'
  set: задано {key} = {value}
  set_already: 'без змін: {key} уже дорівнює {value}'
  unset: вилучено {key}
  unset_already: 'без змін: {key} не задано в цьому шарі'
  would_be_saved: було б збережено
env:
  absent: '{name} немає у файлі'
  also_set: задано також у середовищі
  no_match: жодна відома змінна не відповідає {word}
  none: у {file} не задано жодної змінної
  not_set: (не задано)
  removed: вилучено {name}
  saved: збережено {name}
  unchanged: '{name} уже має це значення'
explain:
  cascade: 'до правил довіри: {value}'
  default: "типово: {value}"
  help_pinned: цей ключ закріпив адміністратор; жоден інший файл не може його змінити
  help_policy: це задає політика; змінити може лише адміністратор
  help_shadowed: змініть його в шарі {layer} або вилучіть звідти
  help_untrusted: задайте його в шарі, якому це довірено
  not_obeyed: '{key} задано, але не виконується'
  not_set: '{key} не задано'
fleet:
  ago: '{span} тому'
  changed: отримано нову політику
  confirm: Введіть {word}, щоб погодитися
  confirmed: підтверджено
  consent: згода
  consent_given: надано
  consent_none: не надано
  consent_outdated: надано лише на попередню політику
  consented: згоду на цю політику надано
  digest: відбиток
  failed: збій
  held_back: притримано
  in_force: діє
  never: ще нічого не отримано
  not_modified: за даними сервера, без змін
  revoked: згоду відкликано
  same: знову отримано ту саму політику
  signed: підписано
  unusable: не використовується
  url: адреса
flowcast:
  command: команда
  dry_run: 'пробний запуск: нічого не запущено'
  folder: тека
  timeout: ліміт часу
  unattended: '{executor} працює з {flag}, тому не питатиме дозволу'
  variable: змінна
get:
  masked: секрет приховано; --reveal покаже його
help:
  'null': null не скасовує ключ; вилучіть ключ
  correct: виправте значення або вилучіть його
  did_you_mean: можливо, {name}?
  list: 'помістіть його в список: [ … ]'
  move: перемістіть до {home}
  remove: вилучіть
  rename: перейменуйте на "{to}"
  set_tag: задайте для "{tag}" значення {expected}
  unquote: приберіть лапки
  write_as: запишіть як {kind}
helper:
  default: його стале типове значення
  failure: збій
  named_by: вказано в
  not_run: 'нічого: його не запускали'
  nothing: нічого
  output: його вивід
  program: програма
  refresh: оновлення
  retained: його останній коректний вивід
  serving: надає
  timeout: ліміт часу
invalid:
  expected: 'очікується: {expected}'
  field: такого поля немає
  field_help: вилучіть його; тут є поля {list}
  found: 'очікується: {expected}, знайдено: {found}'
  list_as_text: цей список збережено як один текст
  list_as_text_help: приберіть лапки навколо нього
  required: це поле обов'язкове
  required_help: 'додайте "{name}"; очікується: {expected}'
join:
  colon: '{first}: {second}'
  comma: '{first}, {second}'
  or: '{first} або {last}'
  semicolon: '{first}; {second}'
  would: '{program} {would}'
json:
  colon: після ключа очікується двокрапка
  colon_help: додайте двокрапку
  comma: JSON не допускає коми після останнього запису
  comma_help: вилучіть цю кому
  comment: JSON не допускає коментарів
  comment_help: вилучіть коментар
  conflict: нерозв'язаний конфлікт злиття
  conflict_help: залиште одну сторону й вилучіть позначки
  control: розрив рядка або табуляція в тексті
  control_help: закрийте лапки або напишіть \n чи \t
  early_end: файл закінчується зарано
  early_end_help: закрийте кожну [ і {
  escape: невідоме екранування в тексті
  escape_help: пишіть зворотну скісну риску як \\
  invisible: невидимий символ, який JSON не вважає пробілом
  invisible_help: видаліть його або введіть звичайний пробіл
  key: очікується ключ у подвійних лапках
  key_help: візьміть ключ у лапки або вилучіть написане тут
  list: очікується кома або ]
  list_help: додайте кому після попереднього елемента
  map: очікується кома або }
  map_help: додайте кому після попереднього запису
  number: це не число JSON
  number_help: запишіть як 10 чи 0.5 або візьміть у лапки, якщо це текст
  open_text: файл закінчується посеред тексту
  open_text_help: закрийте лапки
  quotes: JSON допускає лише прямі подвійні лапки
  quotes_help: уживайте " для ключів і тексту
  trailing: текст після кінця налаштувань
  trailing_help: вилучіть його або }, що закривається зарано
  value: очікується значення
  value_help: беріть текст у лапки, а true, false і null пишіть малими літерами
key:
  hooks: ці хуки ніколи не запускаються
  locked_help: він знову діятиме, якщо це блокування знімуть
  misplaced: на цій глибині це не читається
  misspelt: такого налаштування немає, тож воно не діє
  option: це параметр команди, а не налаштування
  other_release: це поле є лише в іншому випуску
  other_release_help: виберіть свій випуск через --like
  servers: сервери не читаються з файлу налаштувань
  servers_help: перемістіть їх до .mcp.json або додайте через `claude mcp add`
  unknown: налаштування з такою назвою невідоме
  unknown_help: вилучіть його, якщо його не читає новіший випуск чи інша програма
  unread_file: 'не читається: {reason}'
  untrusted: 'не виконується з шару {layer}: {reason}'
  untrusted_help: перемістіть його до шару, якому це дозволено, або вилучіть
  variable: змінна на цій глибині не читається
mcp:
  allowed: дозволено
  blocked: заблоковано
migrate:
  current: 'міграція не потрібна: налаштування мають версію {version}'
  done: перенесено з версії {from} на {to}
  offer: 'нові необов''язкові змінні; `strata hermes env set NAME` зберігає одну:'
  steps: 'зміни за версіями:'
model:
  alias: псевдонім
  base_url: адреса
  model: модель
  provider: постачальник
not_set:
  help: '`{explain}` називає правило довіри'
  message: не задано
  not_obeyed: задано, але не виконується
outcome:
  displaced: витіснено
  duplicate: дублікат
  excluded: виключено
  invalid: недійсне
  merged: об'єднано
  pinned: закріплено
  separate: окремо
  shadowed: перекрито
  untrusted: без довіри
  won: перемогло
overview:
  check: '`strata {app} check` підкаже вихід'
  missing: нічого не знайдено для {apps}
  more: і ще {count}; `strata {app} check` покаже всі
  next: шари подано від найнижчого; `strata APP explain KEY` пояснює, звідки взялося значення
  nothing: 'налаштувань не знайдено; переглянуто такі місця:'
  one_value: 1 значення
  overridden: усе перекрито
  own_app: '`strata app MANIFEST show` читає ваш власний застосунок'
  sound: проблем немає
  subfolder: 'це підтека, тому налаштування проєкту пропущено; запустіть у {folder}'
  values: 'значень: {count}'
permission:
  at: '{rule} у {place}'
  bare: у правилі порожні дужки
  bare_help: укажіть лише інструмент
  blank: правило порожнє
  blank_help: вилучіть його
  capital: назва інструмента починається з великої літери
  capital_help: пишіть як Bash або Read
  covered: уже дозволено через {rule}
  empty: у правилі порожні дужки
  empty_help: укажіть лише інструмент або екрануйте їх як \(\)
  escapes: правило екранує деякі дужки, а решту не збалансовано
  escapes_help: екрануйте всі або жодної
  form: правило не має вигляду Tool чи Tool(content)
  form_help: завершіть його закривною дужкою
  glob: :* призначено лише для правил Bash
  glob_help: ужийте шаблон, як-от Read(src/**)
  long: правило в {place}
  mcp: правило MCP пишеться без дужок
  mcp_help: пишіть mcp__server або mcp__server__tool
  overruled: 'це не діє: перемагає правило {list} {rule}'
  overruled_help: у будь-якому шарі deny переважає ask, а ask переважає allow; вилучіть одне з двох
  prefix: :* може лише завершувати префікс команди
  prefix_help: пишіть Bash(npm test:*) або вживайте саму * як шаблон
  redundant_help: вилучіть його, якщо цей файл не використовується також без іншого
  same: те саме, що {rule}
  search: правило WebSearch не допускає шаблонів
  search_help: пишіть лише WebSearch або точні слова
  star: правило allow не може мати * в назві інструмента
  star_help: назвіть кожен інструмент або вжийте mcp__server__*
  text: правило має бути текстом
  text_help: запишіть як "Bash(npm test:*)"
  unbalanced: дужки в правилі не збалансовано
  unbalanced_help: закрийте їх або екрануйте буквальну дужку зворотною скісною рискою
  url: правило WebFetch називає домен, а не URL
  url_help: пишіть WebFetch(domain:example.com)
policy:
  cache_unused: 'кешована політика не використовується: {why}'
  closed_by: якщо політика не задає {key}
  displaced: витіснено, тому не застосовується
  helper: помічник
  in_force: діє рівень {tier}
  locks: блокування
  more: і ще {count}; --json покаже всі
  no_lock: для цього немає блокування
  none: жодна політика не діє
  openings: репозиторій усе ще може доповнити
  used: 'цей так і робить: {place}'
  variables: змінні
problems:
  cost: наслідок
  help: порада
  more: і ще {count}; `{check}` покаже всі
  open_bracket: 'цю дужку ніде не закрито'
  open_bracket_help: 'додайте відповідну ] або } після останнього запису'
  others: 'проблем з іншими ключами: {count}; `{check}` покаже їх'
profile:
  because: причина
  cloned: створено {name}, у {path}, як копію {from}
  confirm: Введіть {name}, щоб продовжити
  container: 'зберігають наявні права: це контейнер ({sign})'
  created: створено {name}, у {path}
  deleted: видалено {name}, у {path}
  home: домашня тека
  kept: нічого не видалено
  managed: 'відхиляються: керує {name} ({sign})'
  mode_followed: Hermes працює в контейнері
  mode_ignored: тут ігнорується ({sign})
  named: його вказує --profile
  overridden: але тут HERMES_HOME обирає {path}
  private: дають текам {mode}, а файлам 0600
  profile: профіль
  sticky: його вказує active_profile
  used: тепер використовується {name}, у {path}
  usual: жодного профілю не вказано й не закріплено
  variable: на нього вказує HERMES_HOME
  warning: Це видалить {path} разом із ключами, сеансами та пам'яттю. Скасувати це неможливо.
  writes: записи
reason:
  dropped: відкинуто під час завантаження
  empty: порожнє значення нічого не очищає
  hidden: приховано файлом {file}
  home: у цій теці, бо {why}
  ignored: 'увесь файл ігнорується: {why}'
  left_out: пропущено під час складання {layer}
  listed: уже є в {layer}
  misnamed: назва має бути саме settings.json або settings.local.json
  moved: переміщено або замінено після об'єднання
  one_variable: визначає 1 змінну
  overridden: перевизначено в {place}
  overrides: його перекриває {layer}
  own_folder: Claude Code читає цей файл, лише коли запущений у його теці
  pins: '{layer} закріплює цей ключ'
  same_file: це файл користувача, який об'єднується один раз
  sources_flag: виключено через --setting-sources
  tier: натомість діє рівень {tier}
  unread: 'файл не читається: {why}'
  untrusted_folder: ця тека не є довіреною
  variables: 'визначає змінних: {count}'
release:
  assumed: 'припущено {release}: встановлення не знайдено; --like вибирає інший випуск'
  installed: 'використано {release}: згідно з {file} встановлено версію {version}'
  named: використано {release}, як указано
  nearest: використано {app} {release}, найближчий відомий випуск до {asked}
  newer: '{version} новіший за всі відомі випуски, тому вважається, що він поводиться як {newest}'
  older: '{version} старіший за всі відомі випуски, тому вважається, що він поводиться як {oldest}'
  specification: письмову специфікацію
  written: 'використано {release}: встановлення не знайдено, а {file} містить {mark}'
roles:
  address: адреса {service}
  api_key: ключ API для {service}
  app_id: ідентифікатор вашого застосунку в {service}
  app_token: токен застосунку для {service}
  bot_token: токен вашого бота {service}
  callback: адреса для обміну подіями з {service}
  channel: канал або тема, які агент використовує в {service}
  cipher_key: ключ до зашифрованих повідомлень у {service}
  contacts: чи приймати нові контакти в {service} без запиту
  credentials: ключ сервісного облікового запису для {service}
  enabled: чи запускати {service}
  everyone: чи може будь-хто говорити з агентом у {service}
  groups: групи в {service}, у яких агент відповідає
  home: куди в {service} надходять сповіщення та заплановані результати
  home_name: видима назва домашнього каналу в {service}
  identity: ким є агент у {service}
  markdown: чи використовують повідомлення в {service} Markdown
  mention: чи чекає агент на згадку в {service}
  mention_patterns: що вважається згадкою в {service}
  model_name: назва моделі, яку повідомляє {service}
  no_mention: де в {service} згадка не потрібна
  password: пароль для {service}
  port: номер порту для {service}
  prefill: файл повідомлень, які {service} додає перед кожною розмовою
  profile: профіль для роботи з {service}
  program: програма, на якій працює {service}
  progress: як {service} показує поступ інструмента; замінено на display.tool_progress
  project: ідентифікатор вашого проєкту або організації в {service}
  prompt: системна підказка, яку {service} додає й ніколи не зберігає
  proxy: проксі для з'єднання з {service}
  public_key: відкритий ключ для {service}
  reactions: чи реагує агент на повідомлення в {service}
  region: регіон {service}
  sandbox: чи використовувати тестове середовище {service}
  secret: секрет, що засвідчує ваш застосунок у {service}
  sender: що має зазначати підписана подія від {service}
  telemetry: чи може {service} збирати дані про використання
  threads: як відповіді об'єднуються в гілки в {service}
  tls: чи з'єднуватися з {service} через TLS
  token: токен доступу для {service}
  turns: найбільша кількість кроків {service} на один запит
  users: хто може говорити з агентом у {service}, через кому
  wait: скільки секунд чекати в {service}
rule:
  append: списки з усіх шарів об'єднуються
  deep: словники об'єднуються за кожною назвою
  intersect: враховується лише те, що є у списку кожного шару
  keyed: записи об'єднуються за назвою; вищий повністю замінює нижчий
  pinned: закріплене значення замінює всі інші
  replace: перемагає найвищий шар
  trusted: перемагає найвищий шар, який допускають правила довіри
  union: списки з усіх шарів об'єднуються без повторів
secret:
  committed: секрет у файлі, що поширюється через git
  committed_help: перемістіть його в середовище чи приватний файл і замініть, якщо його вже надсилали
  in_rule: це правило містить секрет
  in_rule_help: вилучіть правило й замініть секрет; новий передавайте у змінній
  readable: цей файл із секретами може прочитати кожен користувач (режим {mode})
  readable_help: виконайте chmod 600 для {file}
setup:
  agent: Агент
  choose: Номери або назви через кому
  complete: у {path} нічого не бракує
  gateway: Месенджери
  home: Налаштування {path} ({reason}).
  instead: '`{command} env known` показує змінні, а `{command} env set NAME` зберігає одну зі стандартного вводу'
  keys: Пропонується лише те, чого бракує. Enter пропускає, q завершує, `lang CODE` змінює мову.
  model: Постачальники моделей
  needed_by: потрібно для {tools}
  no_terminal: setup потребує термінала для запитань
  not_listed: Цього немає в списку.
  see: див. {url}
  terminal: Термінал
  tools: Інструменти й навички
  tts: Мовлення
severity:
  error: помилка
  note: примітка
  warning: попередження
show:
  defaults: 'типових значень пропущено: {count}; --defaults або KEY покаже їх'
  nothing: нічого не задано; `{sources}` покаже переглянуті місця
sources:
  heading: '{app}, від найнижчого пріоритету:'
  keys: 'ключів: {count}'
  one_key: 1 ключ
status:
  absent: відсутній
  displaced: витіснено
  duplicate: дублікат
  empty: порожньо
  excluded: виключено
  invalid: недійсний
  loaded: завантажено
  skipped: пропущено
step:
  alias: записано під псевдонімом {alias}
  default_model: 'типово: {model}'
  expanded: '{token} розгорнуто'
  from_environment: '{token} розгорнуто із середовища'
  model: 'модель: {model}'
  model_alias: псевдонім {name} замінено його записом
  stands_for: '{name} означає {model}'
  unexpanded: '{token} лишається як є: змінну не задано'
toml:
  duplicate_help: об'єднайте обидва або вилучіть один
  syntax: 'некоректний TOML: {parser}'
  syntax_help: пишіть кожне налаштування як `key = value`, а текст у лапках
trust:
  any_layer: '{value} перемагає з будь-якого шару, і {layer} його має'
  because: '{refusal}, бо {because}'
  may_tighten: '{layer} може лише посилити це налаштування'
  not: '{layer} не може це задавати'
  only: читається лише з {list}
  other: це вирішує інший шар
  sets: '{layer} задає {key}'
  strictest: перемагає найсуворіше значення, а {layer} суворіший
  tiers: 'читається лише з цих рівнів політики: {list}'
  tightens: '{layer} посилює це налаштування'
  whole: усе значення походить із {layer}
type:
  above: '{number}, більше за {min}'
  any: будь-яке значення
  at_least: '{number}, не менше за {min}'
  at_most: '{number}, не більше за {max}'
  between: '{from} і не більше за {max}'
  bool: логічне значення
  filled: непорожній текст
  list: список
  long_list: список із {min_len} або більше елементів
  map: словник
  number: число
  text: текст
  timestamp: позначка часу
  true_or_false: true або false
  whole: ціле число
undo:
  by_hand: 'поверніть через `{set}` чи `{unset}` або вручну'
  done: останню зміну скасовано
  unchanged: останню зміну вже було скасовано
watch:
  blocked: 'заблоковано'
  changed: 'змінено'
  kept: 'налаштування лишаються без змін'
  live: 'одразу'
  more: 'і ще {count}; --json показує всі'
  next_request: 'з наступного запиту'
  no_effect: 'жодне чинне налаштування не змінилося'
  ready: 'стежимо за {app}; прочитано файлів: {count}; Ctrl-C зупиняє'
  rejected: 'відхилено'
  restart: 'після перезапуску'
  see_show: '`{show}` показує поточні налаштування'
  unset: '(не задано)'
written:
  changed: змінено
  created: створено
  deleted: видалено
  dry_run: 'пробний запуск: нічого не записано'
yaml:
  after_quote: після закривних лапок є ще текст
  after_quote_help: візьміть у лапки все значення й екрануйте лапки всередині
  alias: цей псевдонім не називає жодного якоря вище
  alias_help: спершу визначте якір або візьміть у лапки текст, що починається з `*`
  bom: усередині файлу є позначка порядку байтів
  bom_help: вилучіть її
  brackets: дужки не збігаються
  brackets_help: закрийте кожну `[` і `{` або візьміть текст у лапки
  colon: тут `:` не може починати значення
  colon_help: 'візьміть у лапки текст із `: ` або перевірте відступ цього рядка'
  comma: очікується кома або закривна дужка
  comma_help: додайте її або візьміть у лапки елемент із `{`, `}`, `[` чи `]`
  comment: перед `#` у коментарі потрібен пробіл
  comment_help: додайте пробіл
  escape: це неприпустиме екранування
  escape_help: подвойте зворотну скісну риску або вжийте одинарні лапки
  indent: це не узгоджується із записами вище
  indent_help: вирівняйте його із записами того самого рівня
  item: елемент `-` не може починатися тут
  item_help: почніть його з окремого рядка або візьміть у лапки
  key: після ключа очікується `:`
  key_help: 'пишіть `key: value`, із пробілом після двокрапки'
  open_quote: лапки не закрито
  open_quote_help: додайте закривні лапки
  other: це некоректний YAML
  other_help: перевірте відступи й беріть у лапки текст із символами
  start: текст без лапок не може починатися з цього символу
  start_help: візьміть у лапки все значення, якщо це текст
  tab: у YAML не можна робити відступ табуляцією
  tab_help: робіть відступи пробілами
