# Model-translated from en.yaml.
ask:
  unseen: '{name} (введення приховано)'
check:
  clean: 'проблем немає (перевірено файлів: {files})'
  counts: 'помилок: {errors}, попереджень: {warnings}, приміток: {notes} (перевірено файлів: {files})'
  fixable: --fix виправить {count}
  fixed: 'виправлено: {count}; `undo` скасує це'
  more: 'інші примітки: {kinds}; --all покаже їх'
  no_files: файл налаштувань не знайдено; `sources` покаже, де його шукали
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
  reordered: ті самі елементи в іншому порядку або кількості
edit:
  added: додано {value} до {key}
  added_already: 'без змін: {key} уже містить {value}'
  removed: вилучено {value} з {key}
  removed_already: 'без змін: {key} не містить {value} у цьому шарі'
  set: задано {key} = {value}
  set_already: 'без змін: {key} уже дорівнює {value}'
  unset: вилучено {key}
  unset_already: 'без змін: {key} не задано в цьому шарі'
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
outcome:
  displaced: витіснено
  duplicate: дублікат
  excluded: виключено
  invalid: недійсне
  merged: об'єднано
  pinned: закріплено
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
  values: 'значень: {count}'
policy:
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
  more: і ще {count}; `check` покаже всі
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
release:
  nearest: використано {app} {release}, найближчий відомий випуск до {asked}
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
  keyed: записи об'єднуються за назвою; вищий повністю замінює нижчий
  pinned: закріплене значення замінює всі інші
  replace: перемагає найвищий шар
  trusted: перемагає найвищий шар, який допускають правила довіри
  union: списки з усіх шарів об'єднуються без повторів
said:
  alias: записано під псевдонімом {alias}
  any_layer: '{value} перемагає з будь-якого шару, і {layer} його має'
  default_model: 'типово: {model}'
  did_you_mean: можливо, {name}?
  dropped: відкинуто під час завантаження
  empty: порожнє значення нічого не очищає
  expanded: '{token} розгорнуто'
  from_environment: '{token} розгорнуто із середовища'
  hidden: приховано файлом {file}
  home: у цій теці, бо {why}
  instead: '`{command} env known` показує змінні, а `{command} env set NAME` зберігає одну зі стандартного вводу'
  left_out: пропущено під час складання {layer}
  listed: уже є в {layer}
  model: 'модель: {model}'
  model_alias: псевдонім {name} замінено його записом
  moved: переміщено або замінено після об'єднання
  no_terminal: setup потребує термінала для запитань
  not_set: не задано
  one_variable: визначає 1 змінну
  only: читається лише з {list}
  overrides: його перекриває {layer}
  own_folder: Claude Code читає цей файл, лише коли запущений у його теці
  pins: '{layer} закріплює цей ключ'
  same_file: це файл користувача, який об'єднується один раз
  sources_flag: виключено через --setting-sources
  stands_for: '{name} означає {model}'
  strictest: перемагає найсуворіше значення, а {layer} суворіший
  tier: натомість діє рівень {tier}
  tiers: 'читається лише з цих рівнів політики: {list}'
  unexpanded: '{token} лишається як є: змінну не задано'
  variables: 'визначає змінних: {count}'
  voided: 'увесь файл ігнорується: {why}'
  whole: усе значення походить із {layer}
setup:
  agent: Агент
  choose: Номери або назви через кому
  complete: у {path} нічого не бракує
  gateway: Месенджери
  home: Налаштування {path} ({reason}).
  keys: Пропонується лише те, чого бракує. Enter пропускає, q завершує, `lang CODE` змінює мову.
  model: Постачальники моделей
  needed_by: потрібно для {tools}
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
  nothing: нічого не задано; `sources` покаже переглянуті місця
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
undo:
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
  unset: '(не задано)'
written:
  changed: змінено
  created: створено
  deleted: видалено
  dry_run: 'пробний запуск: нічого не записано'
