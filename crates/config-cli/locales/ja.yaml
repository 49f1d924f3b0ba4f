# Model-translated from en.yaml.
ask:
  unseen: '{name}（入力は表示されません）'
check:
  clean: '問題はありません（検査したファイル: {files}）'
  counts: 'エラー: {errors}、警告: {warnings}、注記: {notes}（検査したファイル: {files}）'
  fixable: --fix で {count} 件を修正できます
  fixed: '修正: {count} 件。`undo` で元に戻せます'
  more: 'その他の注記: {kinds}。--all で表示します'
  no_files: 設定ファイルが見つかりません。探した場所は `sources` で確認できます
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
  reordered: 項目は同じで、順序または個数が異なります
edit:
  added: '{key} に {value} を追加しました'
  added_already: '変更なし: {key} にはすでに {value} があります'
  removed: '{key} から {value} を削除しました'
  removed_already: '変更なし: このレイヤーの {key} に {value} はありません'
  set: '{key} = {value} を設定しました'
  set_already: '変更なし: {key} はすでに {value} です'
  unset: '{key} の設定を解除しました'
  unset_already: '変更なし: {key} はこのレイヤーで設定されていません'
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
outcome:
  displaced: 置換済み
  duplicate: 重複
  excluded: 除外
  invalid: 無効
  merged: マージ
  pinned: 固定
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
  values: 値 {count} 個
policy:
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
  more: ほか {count} 件。`check` ですべて表示します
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
release:
  nearest: '{asked} に最も近い既知のリリース {app} {release} に従います'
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
  keyed: 項目は名前で結合され、上位のものが下位のものを丸ごと置き換えます
  pinned: 固定された値がほかのすべてを置き換えます
  replace: 最上位のレイヤーが優先されます
  trusted: 信頼ルールが認める最上位のレイヤーが優先されます
  union: リストはレイヤー間で重複なく結合されます
said:
  alias: 別名 {alias} で書かれています
  any_layer: どのレイヤーの {value} も優先され、{layer} がその値です
  default_model: 既定は {model} です
  did_you_mean: '{name} のことですか？'
  dropped: 読み込み時に破棄されました
  empty: 空にしても何も消えません
  expanded: '{token} を展開しました'
  from_environment: '{token} を環境変数から展開しました'
  hidden: '{file} に隠されています'
  home: 'このホームを使う理由: {why}'
  instead: '`{command} env known` で変数を一覧し、`{command} env set NAME` で標準入力から保存できます'
  left_out: '{layer} の構成時に除かれました'
  listed: '{layer} にすでにあります'
  model: モデルは {model} です
  model_alias: 別名 {name} はその定義に置き換えられます
  moved: マージ後に移動または置換されました
  no_terminal: setup の質問にはターミナルが必要です
  not_set: 設定されていません
  one_variable: 変数を 1 個定義しています
  only: '{list} からのみ読まれます'
  overrides: '{layer} が上書きしています'
  own_folder: Claude Code はこのフォルダーで起動したときだけこのファイルを読みます
  pins: '{layer} がこのキーを固定しています'
  same_file: これはユーザーのファイルで、一度だけマージされます
  sources_flag: --setting-sources により除外されています
  stands_for: '{name} は {model} を指します'
  strictest: 最も厳しい値が優先され、{layer} のほうが厳格です
  tier: 代わりに {tier} 階層が有効です
  tiers: '次のポリシー階層からのみ読まれます: {list}'
  unexpanded: 変数が未設定のため {token} はそのままです
  variables: 変数を {count} 個定義しています
  voided: 'ファイル全体が無視されます: {why}'
  whole: 値全体が {layer} から来ます
setup:
  agent: エージェント
  choose: 番号または名前（カンマ区切り）
  complete: '{path} に不足はありません'
  gateway: メッセージング
  home: '{path} を設定します（{reason}）。'
  keys: 不足しているものだけを表示します。Enter でスキップ、q で終了、`lang CODE` で言語を変更します。
  model: モデルプロバイダー
  needed_by: '{tools} に必要です'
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
  nothing: 何も設定されていません。探した場所は `sources` で確認できます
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
undo:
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
  unset: '(未設定)'
written:
  changed: 変更
  created: 作成
  deleted: 削除
  dry_run: 'ドライラン: 何も書き込んでいません'
