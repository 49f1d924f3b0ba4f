# Model-translated from en.yaml.
ask:
  unseen: '{name}（输入不会显示）'
check:
  alike: '{message}；另有 {count} 项同样如此：{items}'
  clean: 没有问题（已检查文件：{files}）
  counts: 错误：{errors}，警告：{warnings}，提示：{notes}（已检查文件：{files}）
  fixable: --fix 可修复 {count} 项
  fixed: 已修复：{count}；`{undo}` 可撤销
  more: 更多提示：{kinds}；--all 可列出
  no_files: 未找到设置文件；`{sources}` 可显示查找过的位置
  nothing_fixed: 没有可以安全自动修复的问题
console:
  failed: 无法写入输出：{error}
cost:
  file: 整个文件被忽略
  item: 该条目被忽略
  key: 该键被忽略
diff:
  heading: '{from} → {to}：{count} 项更改，{loose} 项放宽'
  loosens: 放宽
  none: '{from} → {to}：无更改'
  now: 当前
  obeyed_only: 写法相同，但实际遵循的不同
  only_in: '{problem}（仅在 {side} 中）'
  reordered: 条目相同，但顺序或数量不同
dotenv:
  after_quote: 与此配对的闭合引号之后还有文本
  line_help: 请写成 NAME=value 或 NAME="value"
  name: '`=` 之前的内容不是单个名称'
  open_quote: 此引号一直未闭合
edit:
  added: 已将 {value} 添加到 {key}
  added_already: 无更改：{key} 已包含 {value}
  masked_item: '`{unset}` 可删除第一个这样的项'
  moved: '已将 {what} 从 {from} 移到 {to}'
  no_list: '请用 `{add}` 新建列表'
  not_a_list: '请对此键使用 `{set}` 或 `{unset}`'
  past_end: '请从 0 开始计数，或用 `{add}` 追加'
  removed: 已从 {key} 移除 {value}
  removed_already: 无更改：此层的 {key} 不包含 {value}
  saved: 已保存
  see_explain: '`{explain}` 可列出所有候选值'
  set: 已设置 {key} = {value}
  set_already: 无更改：{key} 已是 {value}
  unset: 已取消设置 {key}
  unset_already: 无更改：此层未设置 {key}
  would_be_saved: 将会保存
env:
  absent: 文件中没有 {name}
  also_set: 环境中也已设置
  no_match: 没有与 {word} 匹配的已知变量
  none: '{file} 中没有设置任何变量'
  not_set: （未设置）
  removed: 已移除 {name}
  saved: 已保存 {name}
  unchanged: '{name} 已是该值'
explain:
  cascade: 应用信任规则之前：{value}
  default: "默认值: {value}"
  help_pinned: 管理员固定了此键；其他文件都无法更改
  help_policy: 此项由策略设置；只有管理员能更改
  help_shadowed: 请在 {layer} 层中更改或移除它
  help_untrusted: 请在对此键受信任的层中设置
  not_obeyed: '{key} 已设置，但不会被遵循'
  not_set: '{key} 未设置'
fleet:
  ago: '{span}前'
  changed: 已获取新策略
  confirm: 输入 {word} 以表示同意
  confirmed: 已确认
  consent: 同意
  consent_given: 已同意
  consent_none: 未同意
  consent_outdated: 仅同意了较早的策略
  consented: 已同意此策略
  digest: 摘要
  failed: 失败
  held_back: 暂缓
  in_force: 生效中
  never: 尚未获取任何内容
  not_modified: 服务器表示未修改
  revoked: 已撤回同意
  same: 再次获取到相同的策略
  signed: 已签名
  unusable: 未使用
  url: 地址
flowcast:
  command: 命令
  dry_run: 试运行：未启动任何程序
  folder: 文件夹
  timeout: 超时
  unattended: '{executor} 以 {flag} 运行，因此不会请求许可'
  variable: 变量
get:
  masked: 机密已被遮盖；--reveal 可显示
help:
  'null': null 不会取消设置；请移除该键
  correct: 请更正该值或将其移除
  did_you_mean: 你是指 {name} 吗？
  list: 请放入列表：[ … ]
  move: 将它移到 {home}
  remove: 移除它
  rename: 将它重命名为 "{to}"
  set_tag: 请将 "{tag}" 设为 {expected}
  unquote: 请去掉引号
  write_as: 将它写成{kind}
helper:
  default: 其静态默认值
  failure: 故障
  named_by: 指定者
  not_run: 无：未运行
  nothing: 无
  output: 其输出
  program: 程序
  refresh: 刷新
  retained: 其上一次有效输出
  serving: 当前提供
  timeout: 超时
invalid:
  expected: 应为{expected}
  field: 没有此字段
  field_help: 请移除它；此处的字段有 {list}
  found: 应为{expected}，实际为{found}
  list_as_text: 此列表被保存成了一段文本
  list_as_text_help: 请去掉它两边的引号
  required: 此字段为必填项
  required_help: 添加 "{name}"，其值应为{expected}
join:
  colon: '{first}：{second}'
  comma: '{first}、{second}'
  or: '{first} 或 {last}'
  semicolon: '{first}；{second}'
  would: '{program} {would}'
json:
  colon: 键之后应有冒号
  colon_help: 请添加冒号
  comma: JSON 不允许最后一项之后有逗号
  comma_help: 请删除此逗号
  comment: JSON 不允许注释
  comment_help: 请删除注释
  conflict: 有未解决的合并冲突
  conflict_help: 请保留一方并删除标记
  control: 文本中有换行或制表符
  control_help: 请闭合引号，或写成 \n 或 \t
  early_end: 文件过早结束
  early_end_help: 请闭合每个 [ 和 {
  escape: 文本中有未知的转义
  escape_help: 请将反斜杠写成 \\
  invisible: 有一个不可见字符，JSON 不把它当作空格
  invisible_help: 请删除它，或输入普通空格
  key: 应为用双引号括起的键
  key_help: 请给键加引号，或删除此处内容
  list: 应为逗号或 ]
  list_help: 请在上一项之后添加逗号
  map: 应为逗号或 }
  map_help: 请在上一条目之后添加逗号
  number: 不是 JSON 数字
  number_help: 请写成 10 或 0.5 的形式；如果是文本，请加引号
  open_text: 文件在文本中途结束
  open_text_help: 请闭合引号
  quotes: JSON 只允许英文直双引号
  quotes_help: 键和文本请使用 "
  trailing: 设置结束后还有文本
  trailing_help: 请删除它，或删除过早闭合的 }
  value: 此处应有一个值
  value_help: 文本请加引号，true、false 和 null 请用小写
key:
  hooks: 这些钩子永远不会运行
  locked_help: 解除该锁定后会重新生效
  misplaced: 在此层级不会被读取
  misspelt: 没有此设置，因此不起作用
  option: 这是命令的选项，不是设置
  other_release: 只有其他版本才有此字段
  other_release_help: 请用 --like 选择你运行的版本
  servers: 不会从设置文件读取服务器
  servers_help: 请将它们移到 .mcp.json，或用 `claude mcp add` 添加
  unknown: 没有已知的同名设置
  unknown_help: 请移除它，除非较新版本或其他程序会读取它
  unread_file: 未读取：{reason}
  untrusted: 来自 {layer} 层时不会被遵循：{reason}
  untrusted_help: 请将它移到有权设置它的层，或将其移除
  variable: 变量在此层级不会被读取
mcp:
  allowed: 允许
  blocked: 已阻止
migrate:
  current: 无需迁移：设置已是版本 {version}
  done: 已从版本 {from} 迁移到 {to}
  offer: 新增的可选变量；用 `strata hermes env set NAME` 保存：
  steps: 各版本的更改：
model:
  alias: 别名
  base_url: 地址
  model: 模型
  provider: 提供商
not_set:
  help: '`{explain}` 会指出相应的信任规则'
  message: 未设置
  not_obeyed: 已设置，但不会被遵循
outcome:
  displaced: 被取代
  duplicate: 重复
  excluded: 已排除
  invalid: 无效
  merged: 已合并
  pinned: 已固定
  separate: 单独读取
  shadowed: 被覆盖
  untrusted: 不受信任
  won: 生效
overview:
  check: '`strata {app} check` 给出解决办法'
  missing: 未找到 {apps} 的设置
  more: 另有 {count} 项；`strata {app} check` 可列出全部
  next: 各层按优先级从低到高列出；`strata APP explain KEY` 说明某项设置为何取该值
  nothing: 未找到设置；已查找以下位置：
  one_value: 1 个值
  overridden: 全部被覆盖
  own_app: '`strata app MANIFEST show` 可读取你自己的应用'
  sound: 没有问题
  subfolder: '这里是子文件夹，因此项目的设置被跳过；请在 {folder} 中启动'
  values: '{count} 个值'
permission:
  at: '{rule}（位于 {place}）'
  bare: 规则的括号为空
  bare_help: 请只写工具名
  blank: 规则为空
  blank_help: 请移除它
  capital: 工具名须以大写字母开头
  capital_help: 请写成 Bash 或 Read 的形式
  covered: 已被 {rule} 允许
  empty: 规则的括号为空
  empty_help: 请只写工具名，或将括号转义为 \(\)
  escapes: 规则转义了部分括号，而其余括号不配对
  escapes_help: 请全部转义，或都不转义
  form: 规则不是 Tool 或 Tool(content) 的形式
  form_help: 请以右括号结束规则
  glob: :* 仅适用于 Bash 规则
  glob_help: 请使用通配模式，例如 Read(src/**)
  long: 位于 {place} 的规则
  mcp: MCP 规则不能带括号
  mcp_help: 请写成 mcp__server 或 mcp__server__tool
  overruled: 此规则不生效：{list} 规则 {rule} 优先
  overruled_help: 无论在哪一层，deny 都优先于 ask，ask 优先于 allow；请移除其中一条
  prefix: :* 只能位于命令前缀的末尾
  prefix_help: 请写成 Bash(npm test:*)，或单独用 * 作通配符
  redundant_help: 请移除它，除非此文件也会脱离另一个文件单独使用
  same: 重复了 {rule}
  search: WebSearch 规则不能使用通配符
  search_help: 请只写 WebSearch，或写出确切的词
  star: allow 规则的工具名中不能有 *
  star_help: 请逐个写出工具，或使用 mcp__server__*
  text: 规则必须是文本
  text_help: 请写成 "Bash(npm test:*)" 的形式
  unbalanced: 规则的括号不配对
  unbalanced_help: 请闭合括号，或用反斜杠转义字面括号
  url: WebFetch 规则应写域名，而不是 URL
  url_help: 请写成 WebFetch(domain:example.com)
policy:
  cache_unused: 未使用缓存的策略：{why}
  closed_by: 除非策略设置了 {key}
  displaced: 已被取代，因此不执行
  helper: 辅助程序
  in_force: '{tier} 级策略生效'
  locks: 锁定
  more: 另有 {count} 项；--json 可列出全部
  no_lock: 此项没有对应的锁定
  none: 没有生效的策略
  openings: 仓库仍可添加内容的项
  used: 此仓库正是如此：{place}
  variables: 变量
problems:
  cost: 后果
  help: 建议
  more: 另有 {count} 项；`{check}` 可列出全部
  open_bracket: '这个括号没有闭合'
  open_bracket_help: '在其最后一项之后加上对应的 ] 或 }'
  others: '其他键的问题：{count} 个；`{check}` 会列出它们'
profile:
  because: 原因
  cloned: 已复制 {from} 创建 {name}，位于 {path}
  confirm: 输入 {name} 以继续
  container: 保留现有权限：这是容器（{sign}）
  created: 已创建 {name}，位于 {path}
  deleted: 已删除 {name}，位于 {path}
  home: 主目录
  kept: 未删除任何内容
  managed: 拒绝：由 {name} 管理（{sign}）
  mode_followed: Hermes 在容器内运行
  mode_ignored: 此处被忽略（{sign}）
  named: 由 --profile 指定
  overridden: 但此处 HERMES_HOME 选择了 {path}
  private: 将文件夹设为 {mode}，文件设为 0600
  profile: 配置档
  sticky: 由 active_profile 指定
  used: 现在使用 {name}，位于 {path}
  usual: 未指定或固定任何配置档
  variable: HERMES_HOME 指向它
  warning: 这将删除 {path} 及其密钥、会话和记忆，且无法撤销。
  writes: 写入
reason:
  dropped: 加载时被丢弃
  empty: 空值不会清除任何内容
  hidden: 被 {file} 遮蔽
  home: 位于此主目录，因为{why}
  ignored: 整个文件被忽略：{why}
  left_out: 组合 {layer} 时被略去
  listed: 已在 {layer} 中列出
  misnamed: 文件名必须正好是 settings.json 或 settings.local.json
  moved: 合并后被移动或替换
  one_variable: 定义了 1 个变量
  overridden: 已被 {place} 覆盖
  overrides: 被 {layer} 覆盖
  own_folder: Claude Code 仅在从该文件夹启动时读取此文件
  pins: '{layer} 固定了此键'
  same_file: 这是用户文件，只合并一次
  sources_flag: 被 --setting-sources 排除
  tier: 生效的是 {tier} 级策略
  unread: 未读取该文件：{why}
  untrusted_folder: 此文件夹不受信任
  variables: 定义了 {count} 个变量
release:
  assumed: 假定为 {release}：未找到安装；--like 可选择其他版本
  installed: 按 {release} 处理：{file} 显示已安装版本 {version}
  named: 按要求以 {release} 处理
  nearest: 按 {app} {release} 处理，这是最接近 {asked} 的已知版本
  newer: '{version} 比所有已知版本都新，因此视为与 {newest} 行为相同'
  older: '{version} 比所有已知版本都旧，因此视为与 {oldest} 行为相同'
  specification: 书面规范
  written: 按 {release} 处理：未找到安装，而 {file} 中有 {mark}
roles:
  address: '{service} 的地址'
  api_key: '{service} 的 API 密钥'
  app_id: 你在 {service} 上的应用 ID
  app_token: '{service} 的应用级令牌'
  bot_token: 你的 {service} 机器人的令牌
  callback: 与 {service} 收发事件的地址
  channel: 智能体在 {service} 上使用的频道或主题
  cipher_key: '{service} 加密消息的密钥'
  contacts: 是否自动接受 {service} 上的新联系人
  credentials: '{service} 的服务账号密钥'
  enabled: 是否启动 {service}
  everyone: 是否允许任何人在 {service} 上与智能体对话
  groups: 智能体在 {service} 上会回复的群组
  home: 通知和定时任务结果在 {service} 上的发送位置
  home_name: '{service} 主频道的显示名称'
  identity: 智能体在 {service} 上的身份
  markdown: '{service} 上的消息是否使用 Markdown'
  mention: 智能体在 {service} 上是否等待被提及
  mention_patterns: 在 {service} 上哪些内容算作提及
  model_name: '{service} 对外公布的模型名称'
  no_mention: 在 {service} 上无需提及的位置
  password: '{service} 的密码'
  port: '{service} 的端口号'
  prefill: '{service} 在每次对话前插入的消息文件'
  profile: 用于 {service} 的配置档名称
  program: 运行 {service} 所用的程序
  progress: '{service} 显示工具进度的方式；已由 display.tool_progress 取代'
  project: 你在 {service} 上的项目或组织 ID
  prompt: '{service} 添加但从不保存的系统提示词'
  proxy: 连接 {service} 所用的代理
  public_key: '{service} 的公钥'
  reactions: 智能体是否对 {service} 上的消息添加表情回应
  region: '{service} 的区域'
  sandbox: 是否使用 {service} 的测试环境
  secret: 向 {service} 验证你的应用的密钥
  sender: 来自 {service} 的签名事件必须声明的内容
  telemetry: '{service} 是否可以收集使用数据'
  threads: 回复在 {service} 上如何归入话题
  tls: 是否通过 TLS 连接 {service}
  token: '{service} 的访问令牌'
  turns: '{service} 处理一个请求的最多步数'
  users: 可在 {service} 上与智能体对话的人，用逗号分隔
  wait: 在 {service} 上等待的秒数
rule:
  append: 各层的列表依次连接
  deep: 映射按名称逐项合并
  intersect: 只有每一层的列表中都有的项才生效
  keyed: 条目按名称合并；高层条目整体替换低层条目
  pinned: 固定的值取代所有其他值
  replace: 最高层优先
  trusted: 信任规则允许的最高层优先
  union: 各层的列表合并并去重
secret:
  committed: 通过 git 共享的文件中含有机密
  committed_help: 请将它移到环境变量或私有文件；如曾推送过，请更换它
  in_rule: 此规则含有机密
  in_rule_help: 请移除该规则并更换机密；新机密请通过变量传递
  readable: 所有用户都能读取此机密文件（权限 {mode}）
  readable_help: 请对 {file} 运行 chmod 600
setup:
  agent: 智能体
  choose: 编号或名称，用逗号分隔
  complete: '{path} 中没有缺少的内容'
  gateway: 消息平台
  home: 正在设置 {path}（{reason}）。
  instead: '`{command} env known` 列出变量，`{command} env set NAME` 从标准输入保存一个变量'
  keys: 只列出缺少的项。回车跳过，q 退出，`lang CODE` 切换语言。
  model: 模型提供商
  needed_by: '{tools} 需要它'
  no_terminal: setup 需要终端才能提问
  not_listed: 列表中没有该项。
  see: 参见 {url}
  terminal: 终端
  tools: 工具和技能
  tts: 语音
severity:
  error: 错误
  note: 提示
  warning: 警告
show:
  defaults: '已省略 {count} 个默认值；用 --defaults 或指定 KEY 可显示'
  nothing: 未设置任何内容；`{sources}` 可列出查找过的位置
sources:
  heading: '{app}，优先级从低到高：'
  keys: '{count} 个键'
  one_key: 1 个键
status:
  absent: 不存在
  displaced: 被取代
  duplicate: 重复
  empty: 空
  excluded: 已排除
  invalid: 无效
  loaded: 已加载
  skipped: 已跳过
step:
  alias: 写作别名 {alias}
  default_model: 默认为 {model}
  expanded: '{token} 已展开'
  from_environment: '{token} 已从环境展开'
  model: 模型为 {model}
  model_alias: 别名 {name} 被替换为其条目
  stands_for: '{name} 代表 {model}'
  unexpanded: '{token} 保持原样：变量未设置'
toml:
  duplicate_help: 请合并两者，或删除其一
  syntax: 不是有效的 TOML：{parser}
  syntax_help: 每项设置请写成 `key = value`，文本加引号
trust:
  any_layer: 任一层为 {value} 即生效，而 {layer} 正是如此
  because: '{refusal}，因为 {because}'
  may_tighten: '{layer} 只能收紧此设置'
  not: '{layer} 不能设置此项'
  only: 仅从 {list} 读取
  other: 由另一层决定
  sets: '{layer} 设置了 {key}'
  strictest: 最严格的值优先，而 {layer} 更严格
  tiers: 仅从这些策略级别读取：{list}
  tightens: '{layer} 收紧了此设置'
  whole: 整个值来自 {layer}
type:
  above: 大于 {min} 的{number}
  any: 任意值
  at_least: 不小于 {min} 的{number}
  at_most: 不大于 {max} 的{number}
  between: 不大于 {max} 且{from}
  bool: 布尔值
  filled: 非空文本
  list: 列表
  long_list: 至少 {min_len} 项的列表
  map: 映射
  number: 数字
  text: 文本
  timestamp: 时间戳
  true_or_false: true 或 false
  whole: 整数
undo:
  by_hand: '请用 `{set}` 或 `{unset}` 改回，或手动修改'
  done: 已撤销上一次编辑
  unchanged: 上一次编辑此前已被撤销
watch:
  blocked: '已阻止'
  changed: '已更改'
  kept: '设置保持不变'
  live: '立即生效'
  more: '另有 {count} 项；--json 可列出全部'
  next_request: '下次请求时生效'
  no_effect: '生效的设置没有变化'
  ready: '正在监视 {app}；已读取文件：{count}；按 Ctrl-C 停止'
  rejected: '已拒绝'
  restart: '重启后生效'
  see_show: '`{show}` 可显示当前的设置'
  unset: '（未设置）'
written:
  changed: 已更改
  created: 已创建
  deleted: 已删除
  dry_run: 试运行：未写入任何内容
yaml:
  after_quote: 闭合引号之后还有文本
  after_quote_help: 请给整个值加引号，并转义其中的引号
  alias: 此别名在上文中没有对应的锚点
  alias_help: 请先定义锚点，或给以 `*` 开头的文本加引号
  bom: 文件中间有字节顺序标记
  bom_help: 请删除它
  brackets: 括号不匹配
  brackets_help: 请闭合每个 `[` 和 `{`，或给文本加引号
  colon: 此处不能用 `:` 引出值
  colon_help: '请给含有 `: ` 的文本加引号，或检查此行的缩进'
  comma: 应为逗号或右括号
  comma_help: 请补上，或给含有 `{`、`}`、`[` 或 `]` 的项加引号
  comment: 注释的 `#` 之前需要空格
  comment_help: 请添加空格
  escape: 这不是有效的转义
  escape_help: 请写两个反斜杠，或使用单引号
  indent: 此处与上方的条目不匹配
  indent_help: 请将它与同级条目对齐
  item: '`-` 项不能从此处开始'
  item_help: 请另起一行，或给它加引号
  key: 键之后应有 `:`
  key_help: '请写成 `key: value`，冒号后加空格'
  open_quote: 引号未闭合
  open_quote_help: 请添加闭合引号
  other: 这不是有效的 YAML
  other_help: 请检查缩进，并给含符号的文本加引号
  start: 不带引号的文本不能以此字符开头
  start_help: 如果它是文本，请给整个值加引号
  tab: YAML 不能用制表符缩进
  tab_help: 请用空格缩进
