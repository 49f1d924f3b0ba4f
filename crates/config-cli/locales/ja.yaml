# Model-translated from en.yaml.
ask:
  unseen: '{name}（入力は表示されません）'
check:
  alike: '{message}。他の {count} 件も同様です: {items}'
  clean: '問題はありません（検査したファイル: {files}）'
  counts: 'エラー: {errors}、警告: {warnings}、注記: {notes}（検査したファイル: {files}）'
  fixable: --fix で {count} 件を修正できます
  fixed: '修正: {count} 件。`{undo}` で元に戻せます'
  more: 'その他の注記: {kinds}。--all で表示します'
  no_files: 設定ファイルが見つかりません。探した場所は `{sources}` で確認できます
  nothing_fixed: 安全に自動修正できるものはありません
console:
  failed: '出力を書き込めませんでした: {error}'
cost:
  file: ファイル全体が無視されます
  item: この項目は無視されます
  key: このキーは無視されます
diff:
  heading: '{from} → {to}: 変更 {count} 件、緩和 {loose} 件'
  loosens: 緩和
  none: '{from} → {to}: 変更なし'
  now: 現在
  obeyed_only: 記述は同じですが、適用結果が異なります
  only_in: '{problem}（{side} のみ）'
  reordered: 項目は同じで、順序または個数が異なります
dotenv:
  after_quote: これを閉じる引用符の後にテキストがあります
  line_help: NAME=value または NAME="value" と書いてください
  name: '`=` の前が 1 つの名前になっていません'
  open_quote: この引用符は閉じられていません
edit:
  added: '{key} に {value} を追加しました'
  added_already: '変更なし: {key} にはすでに {value} があります'
  masked_item: '`{unset}` で該当する最初の項目を削除できます'
  moved: '{what} を {from} から {to} へ移動しました'
  no_list: '`{add}` でリストを作成してください'
  not_a_list: 'このキーには `{set}` か `{unset}` を使ってください'
  past_end: '0 から数えるか、`{add}` で末尾に追加してください'
  removed: '{key} から {value} を削除しました'
  removed_already: '変更なし: このレイヤーの {key} に {value} はありません'
  saved: 保存しました
  see_explain: '`{explain}` ですべての候補を表示します'
  set: '{key} = {value} を設定しました'
  set_already: '変更なし: {key} はすでに {value} です'
  unset: '{key} の設定を解除しました'
  unset_already: '変更なし: {key} はこのレイヤーで設定されていません'
  would_be_saved: 保存されます
env:
  absent: '{name} はファイルにありません'
  also_set: 環境変数でも設定されています
  no_match: '{word} に一致する既知の変数はありません'
  none: '{file} に変数は設定されていません'
  not_set: （未設定）
  removed: '{name} を削除しました'
  saved: '{name} を保存しました'
  unchanged: '{name} はすでにその値です'
explain:
  cascade: '信頼ルールの適用前: {value}'
  default: "既定値: {value}"
  help_pinned: 管理者がこのキーを固定しているため、ほかのファイルでは変更できません
  help_policy: ポリシーによる設定です。管理者だけが変更できます
  help_shadowed: '{layer} レイヤーで変更するか、そこから削除してください'
  help_untrusted: このキーについて信頼されるレイヤーで設定してください
  not_obeyed: '{key} は設定されていますが、適用されません'
  not_set: '{key} は設定されていません'
fleet:
  ago: '{span}前'
  changed: 新しいポリシーを取得しました
  confirm: 同意するには {word} と入力してください
  confirmed: 確認
  consent: 同意
  consent_given: 同意済み
  consent_none: 未同意
  consent_outdated: 以前のポリシーにのみ同意済み
  consented: このポリシーに同意しました
  digest: ダイジェスト
  failed: 失敗
  held_back: 保留
  in_force: 有効
  never: まだ何も取得していません
  not_modified: サーバーによると変更はありません
  revoked: 同意を取り消しました
  same: 同じポリシーを再取得しました
  signed: 署名
  unusable: 不使用
  url: アドレス
flowcast:
  command: コマンド
  dry_run: 'ドライラン: 何も起動していません'
  folder: フォルダー
  timeout: タイムアウト
  unattended: '{executor} は {flag} 付きで実行されるため、許可を求めません'
  variable: 変数
get:
  masked: 秘密情報を伏せています。--reveal で表示します
help:
  'null': null では設定を解除できません。キーを削除してください
  correct: 値を修正するか削除してください
  did_you_mean: '{name} のことですか？'
  list: 'リストに入れてください: [ … ]'
  move: '{home} に移動してください'
  remove: 削除してください
  rename: 名前を "{to}" に変更してください
  set_tag: '"{tag}" を {expected} にしてください'
  unquote: 引用符を外してください
  write_as: '{kind}として書いてください'
helper:
  default: その静的な既定値
  failure: 失敗
  named_by: 指定元
  not_run: なし（実行されていません）
  nothing: なし
  output: その出力
  program: プログラム
  refresh: 更新間隔
  retained: 最後の正常な出力
  serving: 提供中
  timeout: タイムアウト
invalid:
  expected: '{expected}が必要です'
  field: このフィールドは存在しません
  field_help: 削除してください。ここで使えるフィールドは {list} です
  found: '{expected}が必要ですが、{found}があります'
  list_as_text: このリストは 1 つのテキストとして保存されています
  list_as_text_help: 前後の引用符を外してください
  required: このフィールドは必須です
  required_help: '"{name}" を追加し、値を{expected}にしてください'
join:
  colon: '{first}: {second}'
  comma: '{first}、{second}'
  or: '{first} または {last}'
  semicolon: '{first}。{second}'
  would: '{program} {would}'
json:
  colon: キーの後にコロンが必要です
  colon_help: コロンを追加してください
  comma: JSON では最後の項目の後にカンマを置けません
  comma_help: このカンマを削除してください
  comment: JSON ではコメントを使えません
  comment_help: コメントを削除してください
  conflict: 未解決のマージ競合があります
  conflict_help: 片方を残し、マーカーを削除してください
  control: テキスト内に改行またはタブがあります
  control_help: 引用符を閉じるか、\n または \t と書いてください
  early_end: ファイルが途中で終わっています
  early_end_help: すべての [ と { を閉じてください
  escape: テキスト内に不明なエスケープがあります
  escape_help: バックスラッシュは \\ と書いてください
  invisible: JSON が空白とみなさない不可視文字があります
  invisible_help: 削除するか、半角スペースを入力してください
  key: 二重引用符で囲んだキーが必要です
  key_help: キーを引用符で囲むか、この部分を削除してください
  list: カンマまたは ] が必要です
  list_help: 前の要素の後にカンマを追加してください
  map: カンマまたは } が必要です
  map_help: 前の項目の後にカンマを追加してください
  number: JSON の数値ではありません
  number_help: 10 や 0.5 のように書くか、テキストなら引用符で囲んでください
  open_text: テキストの途中でファイルが終わっています
  open_text_help: 引用符を閉じてください
  quotes: JSON では半角の二重引用符しか使えません
  quotes_help: キーとテキストには " を使ってください
  trailing: 設定の終わりの後にテキストがあります
  trailing_help: それを削除するか、早く閉じすぎている } を削除してください
  value: 値が必要です
  value_help: テキストは引用符で囲み、true、false、null は小文字で書いてください
key:
  hooks: これらのフックは実行されません
  locked_help: そのロックが解除されると再び有効になります
  misplaced: この階層では読み込まれません
  misspelt: この設定は存在しないため、効果がありません
  option: これはコマンドのオプションであり、設定ではありません
  other_release: このフィールドは別のリリースにしかありません
  other_release_help: 使用中のリリースを --like で選んでください
  servers: サーバーは設定ファイルからは読み込まれません
  servers_help: .mcp.json に移動するか、`claude mcp add` で追加してください
  unknown: この名前の設定は知られていません
  unknown_help: 新しいリリースや別のプログラムが読むのでなければ削除してください
  unread_file: '読み込まれません: {reason}'
  untrusted: '{layer} レイヤーからは適用されません: {reason}'
  untrusted_help: 設定できるレイヤーに移動するか、削除してください
  variable: 変数はこの階層では読み込まれません
mcp:
  allowed: 許可
  blocked: ブロック
migrate:
  current: 移行は不要です。設定はバージョン {version} です
  done: バージョン {from} から {to} に移行しました
  offer: '新しい任意の変数です。`strata hermes env set NAME` で保存できます:'
  steps: 'バージョンごとの変更:'
model:
  alias: 別名
  base_url: アドレス
  model: モデル
  provider: プロバイダー
not_set:
  help: '`{explain}` で該当する信頼ルールを確認できます'
  message: 設定されていません
  not_obeyed: 設定されていますが、適用されません
outcome:
  displaced: 置換済み
  duplicate: 重複
  excluded: 除外
  invalid: 無効
  merged: マージ
  pinned: 固定
  separate: 別扱い
  shadowed: 上書き済み
  untrusted: 信頼されない
  won: 採用
overview:
  check: 対処法は `strata {app} check` で確認できます
  missing: '{apps} の設定は見つかりません'
  more: ほか {count} 件。`strata {app} check` ですべて表示します
  next: レイヤーは優先度の低い順です。値の理由は `strata APP explain KEY` で確認できます
  nothing: '設定が見つかりません。次の場所を探しました:'
  one_value: 値 1 個
  overridden: すべて上書き済み
  own_app: '`strata app MANIFEST show` で独自のアプリを読み込めます'
  sound: 問題なし
  subfolder: 'ここはサブフォルダーのため、プロジェクトの設定は読まれません。{folder} で起動してください'
  values: 値 {count} 個
permission:
  at: '{rule}（{place}）'
  bare: ルールの括弧が空です
  bare_help: ツール名だけを書いてください
  blank: ルールが空です
  blank_help: 削除してください
  capital: ツール名は大文字で始めます
  capital_help: Bash や Read のように書いてください
  covered: すでに {rule} で許可されています
  empty: ルールの括弧が空です
  empty_help: ツール名だけを書くか、\(\) とエスケープしてください
  escapes: ルールは一部の括弧をエスケープしており、残りが対応していません
  escapes_help: すべてエスケープするか、一切しないでください
  form: ルールが Tool または Tool(content) の形式ではありません
  form_help: 閉じ括弧で終えてください
  glob: :* は Bash ルール専用です
  glob_help: Read(src/**) のようなグロブを使ってください
  long: '{place} のルール'
  mcp: MCP ルールに括弧は付けられません
  mcp_help: mcp__server または mcp__server__tool と書いてください
  overruled: 'これは適用されません: {list} ルール {rule} が優先されます'
  overruled_help: どのレイヤーでも deny は ask に、ask は allow に優先します。どちらかを削除してください
  prefix: :* はコマンドの接頭部の末尾にしか置けません
  prefix_help: Bash(npm test:*) と書くか、* だけをワイルドカードに使ってください
  redundant_help: このファイルをもう一方なしで使うことがなければ削除してください
  same: '{rule} と同じです'
  search: WebSearch ルールにワイルドカードは使えません
  search_help: WebSearch だけを書くか、正確な語句を書いてください
  star: allow ルールのツール名に * は使えません
  star_help: ツールを個別に書くか、mcp__server__* を使ってください
  text: ルールはテキストでなければなりません
  text_help: '"Bash(npm test:*)" のように書いてください'
  unbalanced: ルールの括弧が対応していません
  unbalanced_help: 括弧を閉じるか、文字としての括弧をバックスラッシュでエスケープしてください
  url: WebFetch ルールには URL ではなくドメインを書きます
  url_help: WebFetch(domain:example.com) と書いてください
policy:
  cache_unused: 'キャッシュされたポリシーは使われません: {why}'
  closed_by: ポリシーが {key} を設定しない限り
  displaced: 置き換えられたため適用されません
  helper: ヘルパー
  in_force: '{tier} 階層が有効です'
  locks: ロック
  more: ほか {count} 件。--json ですべて表示します
  no_lock: これに対するロックはありません
  none: 有効なポリシーはありません
  openings: リポジトリがなお追加できる項目
  used: 'このリポジトリは追加しています: {place}'
  variables: 変数
problems:
  cost: 影響
  help: 対処
  more: ほか {count} 件。`{check}` ですべて表示します
  open_bracket: 'この括弧が閉じられていません'
  open_bracket_help: '最後の項目の後に、対応する ] または } を追加してください'
  others: '他のキーの問題: {count} 件。`{check}` で一覧できます'
profile:
  because: 理由
  cloned: '{from} の複製として {name}（{path}）を作成しました'
  confirm: 続けるには {name} と入力してください
  container: '既存の権限を保ちます: コンテナ内です（{sign}）'
  created: '{name}（{path}）を作成しました'
  deleted: '{name}（{path}）を削除しました'
  home: ホーム
  kept: 何も削除していません
  managed: '拒否: {name} が管理しています（{sign}）'
  mode_followed: Hermes はコンテナ内で動きます
  mode_ignored: ここでは無視されます（{sign}）
  named: --profile で指定されています
  overridden: ただし、ここでは HERMES_HOME が {path} を選びます
  private: フォルダーを {mode}、ファイルを 0600 にします
  profile: プロファイル
  sticky: active_profile で指定されています
  used: '{name}（{path}）を使います'
  usual: 指定または固定されたプロファイルがありません
  variable: HERMES_HOME が指しています
  warning: '{path} をキー、セッション、記憶ごと削除します。元には戻せません。'
  writes: 書き込み
reason:
  dropped: 読み込み時に破棄されました
  empty: 空にしても何も消えません
  hidden: '{file} に隠されています'
  home: 'このホームを使う理由: {why}'
  ignored: 'ファイル全体が無視されます: {why}'
  left_out: '{layer} の構成時に除かれました'
  listed: '{layer} にすでにあります'
  misnamed: 名前は settings.json か settings.local.json でなければなりません
  moved: マージ後に移動または置換されました
  one_variable: 変数を 1 個定義しています
  overridden: '{place} で上書きされています'
  overrides: '{layer} が上書きしています'
  own_folder: Claude Code はこのフォルダーで起動したときだけこのファイルを読みます
  pins: '{layer} がこのキーを固定しています'
  same_file: これはユーザーのファイルで、一度だけマージされます
  sources_flag: --setting-sources により除外されています
  tier: 代わりに {tier} 階層が有効です
  unread: 'このファイルは読み込まれません: {why}'
  untrusted_folder: このフォルダーは信頼されていません
  variables: 変数を {count} 個定義しています
release:
  assumed: '{release} と仮定します: インストールが見つかりません。--like で別のリリースを選べます'
  installed: '{release} に従います: {file} によるとバージョン {version} がインストールされています'
  named: 指定どおり {release} に従います
  nearest: '{asked} に最も近い既知のリリース {app} {release} に従います'
  newer: '{version} は既知のどのリリースよりも新しいため、{newest} と同じ動作とみなします'
  older: '{version} は既知のどのリリースよりも古いため、{oldest} と同じ動作とみなします'
  specification: 仕様書
  written: '{release} に従います: インストールは見つからず、{file} に {mark} があります'
roles:
  address: '{service} のアドレス'
  api_key: '{service} の API キー'
  app_id: '{service} でのアプリ ID'
  app_token: '{service} のアプリレベルトークン'
  bot_token: '{service} ボットのトークン'
  callback: '{service} とイベントを送受信するアドレス'
  channel: '{service} でエージェントが使うチャンネルまたはトピック'
  cipher_key: '{service} の暗号化メッセージの鍵'
  contacts: '{service} の新しい連絡先を自動で承認するかどうか'
  credentials: '{service} のサービスアカウントキー'
  enabled: '{service} を起動するかどうか'
  everyone: '{service} で誰でもエージェントと話せるかどうか'
  groups: '{service} でエージェントが応答するグループ'
  home: '{service} での通知と定期実行結果の送り先'
  home_name: '{service} のホームチャンネルの表示名'
  identity: '{service} でのエージェントの識別情報'
  markdown: '{service} のメッセージで Markdown を使うかどうか'
  mention: '{service} でエージェントがメンションを待つかどうか'
  mention_patterns: '{service} でメンションとみなすもの'
  model_name: '{service} が公開するモデル名'
  no_mention: '{service} でメンションが不要な場所'
  password: '{service} のパスワード'
  port: '{service} のポート番号'
  prefill: '{service} が各会話の前に置くメッセージのファイル'
  profile: '{service} で使うプロファイル名'
  program: '{service} を動かすプログラム'
  progress: '{service} でのツール進捗の表示方法（display.tool_progress に置き換え済み）'
  project: '{service} でのプロジェクトまたは組織の ID'
  prompt: '{service} が追加し、保存はしないシステムプロンプト'
  proxy: '{service} への接続に使うプロキシ'
  public_key: '{service} の公開鍵'
  reactions: '{service} でエージェントがリアクションを付けるかどうか'
  region: '{service} のリージョン'
  sandbox: '{service} のテスト環境を使うかどうか'
  secret: '{service} でアプリを認証するシークレット'
  sender: '{service} からの署名付きイベントに必要なクレーム'
  telemetry: '{service} が利用データを収集してよいかどうか'
  threads: '{service} での返信のスレッド化方法'
  tls: '{service} に TLS で接続するかどうか'
  token: '{service} のアクセストークン'
  turns: '{service} が 1 件の依頼に使う最大ステップ数'
  users: '{service} でエージェントと話せる人（カンマ区切り）'
  wait: '{service} で待つ秒数'
rule:
  append: リストはレイヤー間で結合されます
  deep: マップは名前ごとにマージされます
  intersect: すべてのレイヤーのリストにある項目だけが有効です
  keyed: 項目は名前で結合され、上位のものが下位のものを丸ごと置き換えます
  pinned: 固定された値がほかのすべてを置き換えます
  replace: 最上位のレイヤーが優先されます
  trusted: 信頼ルールが認める最上位のレイヤーが優先されます
  union: リストはレイヤー間で重複なく結合されます
secret:
  committed: git で共有されるファイルに秘密情報があります
  committed_help: 環境変数か非公開のファイルに移し、プッシュしたことがあれば再発行してください
  in_rule: このルールには秘密情報が含まれています
  in_rule_help: ルールを削除して秘密情報を再発行し、新しいものは変数で渡してください
  readable: この秘密情報ファイルは全ユーザーが読めます（モード {mode}）
  readable_help: '{file} に chmod 600 を実行してください'
setup:
  agent: エージェント
  choose: 番号または名前（カンマ区切り）
  complete: '{path} に不足はありません'
  gateway: メッセージング
  home: '{path} を設定します（{reason}）。'
  instead: '`{command} env known` で変数を一覧し、`{command} env set NAME` で標準入力から保存できます'
  keys: 不足しているものだけを表示します。Enter でスキップ、q で終了、`lang CODE` で言語を変更します。
  model: モデルプロバイダー
  needed_by: '{tools} に必要です'
  no_terminal: setup の質問にはターミナルが必要です
  not_listed: 一覧にありません。
  see: '{url} を参照'
  terminal: ターミナル
  tools: ツールとスキル
  tts: 音声
severity:
  error: エラー
  note: 注記
  warning: 警告
show:
  defaults: '既定値 {count} 個を省略しました。--defaults または KEY を指定すると表示されます'
  nothing: 何も設定されていません。探した場所は `{sources}` で確認できます
sources:
  heading: '{app}（優先度の低い順）:'
  keys: キー {count} 個
  one_key: キー 1 個
status:
  absent: なし
  displaced: 置換済み
  duplicate: 重複
  empty: 空
  excluded: 除外
  invalid: 無効
  loaded: 読み込み済み
  skipped: スキップ
step:
  alias: 別名 {alias} で書かれています
  default_model: 既定は {model} です
  expanded: '{token} を展開しました'
  from_environment: '{token} を環境変数から展開しました'
  model: モデルは {model} です
  model_alias: 別名 {name} はその定義に置き換えられます
  stands_for: '{name} は {model} を指します'
  unexpanded: 変数が未設定のため {token} はそのままです
toml:
  duplicate_help: 2 つをまとめるか、片方を削除してください
  syntax: '有効な TOML ではありません: {parser}'
  syntax_help: 各設定は `key = value` と書き、テキストは引用符で囲んでください
trust:
  any_layer: どのレイヤーの {value} も優先され、{layer} がその値です
  because: '{refusal}（理由: {because}）'
  may_tighten: '{layer} はこの設定を厳しくすることしかできません'
  not: '{layer} はこれを設定できません'
  only: '{list} からのみ読まれます'
  other: 別のレイヤーが決定します
  sets: '{layer} が {key} を設定しています'
  strictest: 最も厳しい値が優先され、{layer} のほうが厳格です
  tiers: '次のポリシー階層からのみ読まれます: {list}'
  tightens: '{layer} がこの設定を厳しくしています'
  whole: 値全体が {layer} から来ます
type:
  above: '{min} より大きい{number}'
  any: 任意の値
  at_least: '{min} 以上の{number}'
  at_most: '{max} 以下の{number}'
  between: '{max} 以下で {from}'
  bool: 真偽値
  filled: 空でないテキスト
  list: リスト
  long_list: '{min_len} 項目以上のリスト'
  map: マップ
  number: 数値
  text: テキスト
  timestamp: タイムスタンプ
  true_or_false: true または false
  whole: 整数
undo:
  by_hand: '`{set}` か `{unset}`、または手作業で元に戻してください'
  done: 直前の編集を取り消しました
  unchanged: 直前の編集はすでに取り消されています
watch:
  blocked: 'ブロック'
  changed: '変更'
  kept: '設定は元のままです'
  live: '即時'
  more: 'ほか {count} 件。--json ですべて表示します'
  next_request: '次のリクエストから'
  no_effect: '有効な設定に違いはありません'
  ready: '{app} を監視中。読み込んだファイル: {count}。Ctrl-C で終了'
  rejected: '拒否'
  restart: '再起動後'
  see_show: '`{show}` で現在の設定を表示できます'
  unset: '(未設定)'
written:
  changed: 変更
  created: 作成
  deleted: 削除
  dry_run: 'ドライラン: 何も書き込んでいません'
yaml:
  after_quote: 閉じる引用符の後にテキストがあります
  after_quote_help: 値全体を引用符で囲み、中の引用符をエスケープしてください
  alias: このエイリアスに対応するアンカーが前にありません
  alias_help: 先にアンカーを定義するか、`*` で始まるテキストを引用符で囲んでください
  bom: ファイルの途中にバイト順マークがあります
  bom_help: 削除してください
  brackets: 括弧が対応していません
  brackets_help: すべての `[` と `{` を閉じるか、テキストを引用符で囲んでください
  colon: ここでは `:` で値を始められません
  colon_help: '`: ` を含むテキストを引用符で囲むか、この行のインデントを確認してください'
  comma: カンマまたは閉じ括弧が必要です
  comma_help: 追加するか、`{`、`}`、`[`、`]` を含む要素を引用符で囲んでください
  comment: コメントの `#` の前にはスペースが必要です
  comment_help: スペースを追加してください
  escape: 有効なエスケープではありません
  escape_help: バックスラッシュを重ねるか、単一引用符を使ってください
  indent: 上の項目と整合しません
  indent_help: 同じ階層の項目と位置を揃えてください
  item: ここでは `-` の要素を始められません
  item_help: 独立した行で始めるか、引用符で囲んでください
  key: キーの後に `:` が必要です
  key_help: 'コロンの後にスペースを入れて `key: value` と書いてください'
  open_quote: 引用符が閉じられていません
  open_quote_help: 閉じる引用符を追加してください
  other: 有効な YAML ではありません
  other_help: インデントを確認し、記号を含むテキストは引用符で囲んでください
  start: 引用符のないテキストはこの文字で始められません
  start_help: テキストであれば値全体を引用符で囲んでください
  tab: YAML はタブでインデントできません
  tab_help: スペースでインデントしてください
