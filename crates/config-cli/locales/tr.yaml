# Model-translated from en.yaml.
ask:
  unseen: '{name} (yazılan gizlenir)'
check:
  alike: '{message}; aynısı {count} tane daha için geçerli: {items}'
  clean: 'sorun yok (denetlenen dosya: {files})'
  counts: 'hata: {errors}, uyarı: {warnings}, not: {notes} (denetlenen dosya: {files})'
  fixable: --fix {count} tanesini düzeltir
  fixed: 'düzeltilen: {count}; `{undo}` bunu geri alır'
  more: 'diğer notlar: {kinds}; --all bunları listeler'
  no_files: ayar dosyası bulunamadı; `{sources}` nerelere bakıldığını gösterir
  nothing_fixed: burada sormadan güvenle düzeltilebilecek bir şey yok
console:
  failed: 'çıktı yazılamadı: {error}'
cost:
  file: dosyanın tamamı yok sayılır
  item: girdi yok sayılır
  key: anahtar yok sayılır
diff:
  heading: '{from} → {to}: {count} değişti, {loose} gevşedi'
  loosens: gevşetir
  none: '{from} → {to}: değişiklik yok'
  now: şimdi
  obeyed_only: aynı yazılmış, ancak farklı uygulanıyor
  only_in: '{problem} (yalnızca {side} içinde)'
  reordered: aynı öğeler, farklı sırada veya sayıda
dotenv:
  after_quote: bunu kapatan tırnaktan sonra metin var
  line_help: NAME=value veya NAME="value" yazın
  name: '`=` öncesindeki tek bir ad değil'
  open_quote: bu tırnak hiç kapatılmıyor
edit:
  added: '{key} listesine {value} eklendi'
  added_already: 'değişiklik yok: {key} zaten {value} içeriyor'
  masked_item: '`{unset}` bu tür ilk öğeyi kaldırır'
  moved: '{what}, {from} katmanından {to} katmanına taşındı'
  no_list: 'bir liste başlatmak için `{add}` kullanın'
  not_a_list: 'bu anahtar için `{set}` ya da `{unset}` kullanın'
  past_end: 'saymaya sıfırdan başlayın ya da sona eklemek için `{add}` kullanın'
  removed: '{key} listesinden {value} kaldırıldı'
  removed_already: 'değişiklik yok: {key} bu katmanda {value} içermiyor'
  saved: kaydedildi
  see_explain: '`{explain}` tüm adayları listeler'
  set: '{key} = {value} ayarlandı'
  set_already: 'değişiklik yok: {key} zaten {value}'
  unset: '{key} kaldırıldı'
  unset_already: 'değişiklik yok: {key} bu katmanda ayarlı değil'
  would_be_saved: kaydedilecekti
env:
  absent: '{name} dosyada yok'
  also_set: ortamda da ayarlı
  no_match: '{word} ile eşleşen bilinen değişken yok'
  none: '{file} içinde ayarlı değişken yok'
  not_set: (ayarlı değil)
  removed: '{name} kaldırıldı'
  saved: '{name} kaydedildi'
  unchanged: '{name} zaten bu değerde'
explain:
  cascade: 'güven kurallarından önce: {value}'
  default: "varsayılan: {value}"
  help_pinned: bu anahtarı bir yönetici sabitlemiş; başka hiçbir dosya değiştiremez
  help_policy: bunu ilke ayarlıyor; yalnızca bir yönetici değiştirebilir
  help_shadowed: '{layer} katmanında değiştirin veya oradan kaldırın'
  help_untrusted: bu anahtar için güvenilen bir katmanda ayarlayın
  not_obeyed: '{key} ayarlı, ancak uygulanmıyor'
  not_set: '{key} ayarlı değil'
fleet:
  ago: '{span} önce'
  changed: yeni bir ilke alındı
  confirm: Onaylamak için {word} yazın
  confirmed: doğrulandı
  consent: onay
  consent_given: verildi
  consent_none: verilmedi
  consent_outdated: yalnızca önceki bir ilkeye verildi
  consented: bu ilkeye onay verildi
  digest: özet
  failed: başarısız
  held_back: bekletiliyor
  in_force: yürürlükte
  never: henüz hiçbir şey alınmadı
  not_modified: sunucuya göre değişmemiş
  revoked: onay geri çekildi
  same: aynı ilke yeniden alındı
  signed: imzalandı
  unusable: kullanılmıyor
  url: adres
flowcast:
  command: komut
  dry_run: 'deneme: hiçbir şey başlatılmadı'
  folder: klasör
  timeout: zaman aşımı
  unattended: '{executor}, {flag} ile çalıştığı için izin istemeyecek'
  variable: değişken
get:
  masked: gizli bir değer maskelendi; --reveal gösterir
help:
  'null': null bir anahtarın ayarını kaldırmaz; anahtarı silin
  correct: değeri düzeltin veya kaldırın
  did_you_mean: '{name} mi demek istediniz?'
  list: 'bir listeye koyun: [ … ]'
  move: '{home} konumuna taşıyın'
  remove: kaldırın
  rename: adını "{to}" yapın
  set_tag: '"{tag}" değerini {expected} yapın'
  unquote: tırnakları kaldırın
  write_as: '{kind} olarak yazın'
helper:
  default: sabit varsayılanı
  failure: arıza
  named_by: belirten
  not_run: 'hiçbir şey: çalıştırılmadı'
  nothing: hiçbir şey
  output: çıktısı
  program: program
  refresh: yenileme
  retained: son geçerli çıktısı
  serving: sunulan
  timeout: zaman aşımı
invalid:
  expected: 'beklenen: {expected}'
  field: böyle bir alan yok
  field_help: 'kaldırın; buradaki alanlar: {list}'
  found: 'beklenen: {expected}, bulunan: {found}'
  list_as_text: bu liste tek bir metin olarak kaydedilmiş
  list_as_text_help: çevresindeki tırnakları kaldırın
  required: bu alan zorunludur
  required_help: '"{name}" alanını ekleyin; beklenen: {expected}'
join:
  colon: '{first}: {second}'
  comma: '{first}, {second}'
  or: '{first} veya {last}'
  semicolon: '{first}; {second}'
  would: '{program} {would}'
json:
  colon: anahtardan sonra iki nokta bekleniyordu
  colon_help: iki noktayı ekleyin
  comma: JSON son girdiden sonra virgüle izin vermez
  comma_help: bu virgülü kaldırın
  comment: JSON yoruma izin vermez
  comment_help: yorumu kaldırın
  conflict: çözülmemiş bir birleştirme çakışması var
  conflict_help: bir tarafı tutup işaretleri kaldırın
  control: metnin içinde satır sonu veya sekme var
  control_help: tırnağı kapatın ya da \n veya \t yazın
  early_end: dosya erken bitiyor
  early_end_help: her [ ve { işaretini kapatın
  escape: metnin içinde bilinmeyen bir kaçış dizisi var
  escape_help: ters eğik çizgiyi \\ olarak yazın
  invisible: JSON'un boşluk saymadığı görünmez bir karakter var
  invisible_help: silin veya düz bir boşluk yazın
  key: çift tırnak içinde bir anahtar bekleniyordu
  key_help: anahtarı tırnağa alın veya buradakini kaldırın
  list: virgül veya ] bekleniyordu
  list_help: önceki öğeden sonra virgül ekleyin
  map: virgül veya } bekleniyordu
  map_help: önceki girdiden sonra virgül ekleyin
  number: JSON sayısı değil
  number_help: 10 veya 0.5 gibi yazın; metinse tırnağa alın
  open_text: dosya metnin ortasında bitiyor
  open_text_help: tırnağı kapatın
  quotes: JSON yalnızca düz çift tırnağa izin verir
  quotes_help: anahtarlar ve metin için " kullanın
  trailing: ayarların sonundan sonra metin var
  trailing_help: onu veya erken kapanan bir } işaretini kaldırın
  value: bir değer bekleniyordu
  value_help: metni tırnağa alın; true, false ve null değerlerini küçük harfle yazın
key:
  hooks: bu kancalar hiç çalışmaz
  locked_help: o kilit kalkarsa yeniden geçerli olur
  misplaced: bu derinlikte okunmaz
  misspelt: böyle bir ayar yok, bu yüzden etkisi olmaz
  option: bu bir ayar değil, komutun bir seçeneğidir
  other_release: bu alan yalnızca başka bir sürümde var
  other_release_help: kullandığınız sürümü --like ile seçin
  servers: sunucular ayar dosyasından okunmaz
  servers_help: .mcp.json dosyasına taşıyın veya `claude mcp add` ile ekleyin
  unknown: bu adda bilinen bir ayar yok
  unknown_help: daha yeni bir sürüm veya başka bir program okumuyorsa kaldırın
  unread_file: 'okunmuyor: {reason}'
  untrusted: '{layer} katmanından uygulanmaz: {reason}'
  untrusted_help: ayarlayabilen bir katmana taşıyın veya kaldırın
  variable: değişkenler bu derinlikte okunmaz
mcp:
  allowed: izinli
  blocked: engelli
migrate:
  current: 'taşınacak bir şey yok: ayarlar {version} sürümünde'
  done: '{from} sürümünden {to} sürümüne taşındı'
  offer: 'yeni isteğe bağlı değişkenler; `strata hermes env set NAME` birini kaydeder:'
  steps: 'sürüme göre değişiklikler:'
model:
  alias: takma ad
  base_url: adres
  model: model
  provider: sağlayıcı
not_set:
  help: '`{explain}` güven kuralını gösterir'
  message: ayarlı değil
  not_obeyed: ayarlı, ancak uygulanmıyor
outcome:
  displaced: yeri alındı
  duplicate: yinelenen
  excluded: dışlandı
  invalid: geçersiz
  merged: birleştirildi
  pinned: sabitlendi
  separate: ayrı
  shadowed: gölgelendi
  untrusted: güvenilmez
  won: kazandı
overview:
  check: '`strata {app} check` çözümü gösterir'
  missing: '{apps} için bir şey bulunamadı'
  more: ve {count} tane daha; `strata {app} check` tümünü listeler
  next: katmanlar en alttan başlar; `strata APP explain KEY` bir ayarın neden o değerde olduğunu söyler
  nothing: 'ayar bulunamadı; şu yerlere bakıldı:'
  one_value: 1 değer
  overridden: tümü geçersiz kılındı
  own_app: '`strata app MANIFEST show` kendi uygulamanızı okur'
  sound: sorun yok
  subfolder: 'burası bir alt klasör olduğundan projenin ayarları atlanıyor; {folder} içinde başlatın'
  values: '{count} değer'
permission:
  at: '{rule} ({place})'
  bare: kuralın parantezleri boş
  bare_help: yalnızca aracın adını yazın
  blank: kural boş
  blank_help: kaldırın
  capital: araç adı büyük harfle başlar
  capital_help: Bash veya Read gibi yazın
  covered: '{rule} zaten izin veriyor'
  empty: kuralın parantezleri boş
  empty_help: yalnızca aracın adını yazın veya \(\) biçiminde yazın
  escapes: kuralda bazı parantezler kaçışlı, kalanlar ise dengeli değil
  escapes_help: ya hepsini kaçışlı yazın ya da hiçbirini
  form: kural Tool veya Tool(content) biçiminde değil
  form_help: kapanış paranteziyle bitirin
  glob: :* yalnızca Bash kuralları içindir
  glob_help: Read(src/**) gibi bir kalıp kullanın
  long: '{place} konumundaki kural'
  mcp: MCP kuralı parantez almaz
  mcp_help: mcp__server veya mcp__server__tool yazın
  overruled: 'bu uygulanmaz: {list} kuralı {rule} kazanır'
  overruled_help: her katmanda deny ask'ten, ask de allow'dan üstündür; ikisinden birini kaldırın
  prefix: :* yalnızca komut önekinin sonunda olabilir
  prefix_help: Bash(npm test:*) yazın veya joker olarak yalnızca * kullanın
  redundant_help: bu dosya diğeri olmadan da kullanılmıyorsa kaldırın
  same: '{rule} ile aynı'
  search: WebSearch kuralı joker almaz
  search_help: yalnızca WebSearch veya tam sözcükleri yazın
  star: allow kuralında araç adı * içeremez
  star_help: her aracı ayrı yazın veya mcp__server__* kullanın
  text: kural metin olmalıdır
  text_help: '"Bash(npm test:*)" gibi yazın'
  unbalanced: kuralın parantezleri dengeli değil
  unbalanced_help: kapatın veya düz parantezin önüne ters eğik çizgi koyun
  url: WebFetch kuralı URL değil, alan adı belirtir
  url_help: WebFetch(domain:example.com) yazın
policy:
  cache_unused: 'önbellekteki ilke kullanılmıyor: {why}'
  closed_by: ilke {key} ayarlamadıkça
  displaced: yerini başkası aldı, bu yüzden uygulanmıyor
  helper: yardımcı
  in_force: '{tier} kademesi yürürlükte'
  locks: kilitler
  more: ve {count} tane daha; --json tümünü listeler
  no_lock: bunun için kilit yok
  none: yürürlükte ilke yok
  openings: bir deponun hâlâ ekleme yapabildikleri
  used: 'bu depo ekliyor: {place}'
  variables: değişkenler
problems:
  cost: sonuç
  help: yardım
  more: ve {count} tane daha; `{check}` tümünü listeler
  open_bracket: 'bu ayraç hiç kapatılmıyor'
  open_bracket_help: 'son girdisinden sonra eşleşen ] ya da } ekleyin'
  others: 'diğer anahtarlardaki sorunlar: {count}; `{check}` bunları listeler'
profile:
  because: neden
  cloned: '{name}, {from} kopyası olarak oluşturuldu, konumu {path}'
  confirm: Devam etmek için {name} yazın
  container: 'mevcut izinleri korur: bu bir kapsayıcı ({sign})'
  created: '{name} oluşturuldu, konumu {path}'
  deleted: '{name} silindi, konumu {path}'
  home: ana klasör
  kept: hiçbir şey silinmedi
  managed: 'reddedilir: {name} yönetiyor ({sign})'
  mode_followed: Hermes bir kapsayıcıda çalışır
  mode_ignored: burada yok sayılır ({sign})
  named: --profile bunu belirtiyor
  overridden: 'ancak burada HERMES_HOME şunu seçiyor: {path}'
  private: klasörleri {mode}, dosyaları 0600 yapar
  profile: profil
  sticky: active_profile bunu belirtiyor
  used: artık {name} kullanılıyor, konumu {path}
  usual: belirtilmiş veya sabitlenmiş profil yok
  variable: HERMES_HOME bunu gösteriyor
  warning: Bu işlem {path} klasörünü anahtarları, oturumları ve anılarıyla siler. Geri alınamaz.
  writes: yazma
reason:
  dropped: yüklenirken atıldı
  empty: boş değer hiçbir şeyi silmez
  hidden: '{file} tarafından gizleniyor'
  home: bu klasörde, çünkü {why}
  ignored: 'dosyanın tamamı yok sayılır: {why}'
  left_out: '{layer} oluşturulurken dışarıda kaldı'
  listed: '{layer} içinde zaten var'
  misnamed: ad tam olarak settings.json veya settings.local.json olmalıdır
  moved: birleştirmeden sonra taşındı veya değiştirildi
  one_variable: 1 değişken tanımlıyor
  overridden: '{place} tarafından geçersiz kılındı'
  overrides: '{layer} bunu geçersiz kılıyor'
  own_folder: Claude Code bu dosyayı yalnızca kendi klasöründe başlatıldığında okur
  pins: '{layer} bu anahtarı sabitliyor'
  same_file: bu, bir kez birleştirilen kullanıcı dosyasıdır
  sources_flag: --setting-sources ile dışarıda bırakıldı
  tier: bunun yerine {tier} kademesi yürürlükte
  unread: 'dosya okunmuyor: {why}'
  untrusted_folder: bu klasöre güvenilmiyor
  variables: '{count} değişken tanımlıyor'
release:
  assumed: '{release} varsayılıyor: kurulum bulunamadı; --like başka bir sürüm seçer'
  installed: '{release} izleniyor: {file} dosyasına göre {version} sürümü kurulu'
  named: istendiği gibi {release} izleniyor
  nearest: '{asked} sürümüne en yakın bilinen sürüm olan {app} {release} izleniyor'
  newer: '{version} bilinen tüm sürümlerden yeni; bu yüzden {newest} gibi davrandığı varsayılıyor'
  older: '{version} bilinen tüm sürümlerden eski; bu yüzden {oldest} gibi davrandığı varsayılıyor'
  specification: yazılı belirtim
  written: '{release} izleniyor: kurulum bulunamadı ve {file} dosyasında {mark} var'
roles:
  address: '{service} adresi'
  api_key: '{service} için API anahtarı'
  app_id: '{service} üzerindeki uygulamanızın kimliği'
  app_token: '{service} için uygulama belirteci'
  bot_token: '{service} botunuzun belirteci'
  callback: '{service} ile olay alışverişi adresi'
  channel: ajanın {service} üzerinde kullandığı kanal veya konu
  cipher_key: '{service} üzerindeki şifreli iletilerin anahtarı'
  contacts: '{service} üzerindeki yeni kişilerin sorulmadan kabul edilip edilmeyeceği'
  credentials: '{service} için hizmet hesabı anahtarı'
  enabled: '{service} hizmetinin başlatılıp başlatılmayacağı'
  everyone: '{service} üzerinde herkesin ajanla konuşup konuşamayacağı'
  groups: ajanın {service} üzerinde yanıt verdiği gruplar
  home: '{service} üzerinde bildirimlerin ve zamanlanmış sonuçların gideceği yer'
  home_name: '{service} üzerindeki ana kanalın görünen adı'
  identity: ajanın {service} üzerindeki kimliği
  markdown: '{service} iletilerinde Markdown kullanılıp kullanılmayacağı'
  mention: ajanın {service} üzerinde anılmayı bekleyip beklemeyeceği
  mention_patterns: '{service} üzerinde neyin anma sayılacağı'
  model_name: '{service} tarafından duyurulan model adı'
  no_mention: '{service} üzerinde anma gerekmeyen yerler'
  password: '{service} için parola'
  port: '{service} için bağlantı noktası numarası'
  prefill: '{service} tarafından her konuşmanın başına konan iletilerin dosyası'
  profile: '{service} ile kullanılacak profil'
  program: '{service} hizmetini çalıştıran program'
  progress: '{service} araç ilerlemesini nasıl gösterir; yerini display.tool_progress aldı'
  project: '{service} üzerindeki projenizin veya kuruluşunuzun kimliği'
  prompt: '{service} tarafından eklenen ve hiç saklanmayan sistem istemi'
  proxy: '{service} bağlantısı için vekil sunucu'
  public_key: '{service} için açık anahtar'
  reactions: ajanın {service} iletilerine tepki verip vermeyeceği
  region: '{service} bölgesi'
  sandbox: '{service} test ortamının kullanılıp kullanılmayacağı'
  secret: '{service} için uygulamanızı doğrulayan gizli anahtar'
  sender: '{service} kaynaklı imzalı bir olayın bildirmesi gereken değer'
  telemetry: '{service} hizmetinin kullanım verisi toplayıp toplayamayacağı'
  threads: '{service} üzerinde yanıtların nasıl dizileceği'
  tls: '{service} bağlantısında TLS kullanılıp kullanılmayacağı'
  token: '{service} için erişim belirteci'
  turns: '{service} için istek başına en fazla adım sayısı'
  users: '{service} üzerinde ajanla konuşabilecek kişiler, virgülle ayrılmış'
  wait: '{service} için kaç saniye bekleneceği'
rule:
  append: listeler katmanlar boyunca birleştirilir
  deep: eşlemeler ada göre tek tek birleştirilir
  intersect: yalnızca her katmanın listesinde bulunanlar geçerlidir
  keyed: girdiler ada göre birleştirilir; üstteki alttakinin yerini tümüyle alır
  pinned: sabitlenen değer diğer tümünün yerini alır
  replace: en üst katman kazanır
  trusted: güven kurallarının kabul ettiği en üst katman kazanır
  union: listeler katmanlar boyunca yinelemesiz birleştirilir
secret:
  committed: git ile paylaşılan bir dosyada gizli değer var
  committed_help: ortama veya özel bir dosyaya taşıyın; daha önce gönderildiyse yenileyin
  in_rule: bu kural gizli bir değer içeriyor
  in_rule_help: kuralı kaldırıp gizli değeri yenileyin; yenisini bir değişkenle verin
  readable: gizli değerler içeren bu dosyayı her kullanıcı okuyabilir (kip {mode})
  readable_help: '{file} için chmod 600 çalıştırın'
setup:
  agent: Ajan
  choose: Numaralar veya adlar, virgülle ayrılmış
  complete: '{path} içinde eksik yok'
  gateway: Mesajlaşma
  home: '{path} kuruluyor ({reason}).'
  instead: '`{command} env known` değişkenleri listeler, `{command} env set NAME` standart girdiden birini kaydeder'
  keys: Yalnızca eksikler sunulur. Enter atlar, q çıkar, `lang CODE` dili değiştirir.
  model: Model sağlayıcıları
  needed_by: '{tools} için gerekli'
  no_terminal: setup soru sormak için bir uçbirime gerek duyar
  not_listed: Bu listede yok.
  see: bkz. {url}
  terminal: Uçbirim
  tools: Araçlar ve beceriler
  tts: Konuşma
severity:
  error: hata
  note: not
  warning: uyarı
show:
  defaults: '{count} varsayılan değer gösterilmedi; --defaults ya da bir KEY bunları gösterir'
  nothing: hiçbir şey ayarlı değil; `{sources}` bakılan yerleri listeler
sources:
  heading: '{app}, en düşük öncelik başta:'
  keys: '{count} anahtar'
  one_key: 1 anahtar
status:
  absent: yok
  displaced: yeri alındı
  duplicate: yinelenen
  empty: boş
  excluded: dışlandı
  invalid: geçersiz
  loaded: yüklendi
  skipped: atlandı
step:
  alias: '{alias} takma adıyla yazılmış'
  default_model: 'varsayılan: {model}'
  expanded: '{token} genişletildi'
  from_environment: '{token} ortamdan genişletildi'
  model: 'model: {model}'
  model_alias: '{name} takma adı kendi girdisiyle değiştirilir'
  stands_for: '{name}, {model} demektir'
  unexpanded: '{token} yazıldığı gibi kalır: değişken ayarlı değil'
toml:
  duplicate_help: ikisini birleştirin veya birini kaldırın
  syntax: 'geçerli TOML değil: {parser}'
  syntax_help: her ayarı `key = value` biçiminde, metni tırnak içinde yazın
trust:
  any_layer: herhangi bir katmandaki {value} kazanır ve {layer} bunu içeriyor
  because: '{refusal}, çünkü {because}'
  may_tighten: '{layer} bu ayarı yalnızca sıkılaştırabilir'
  not: '{layer} bunu ayarlayamaz'
  only: 'yalnızca şuradan okunur: {list}'
  other: buna başka bir katman karar verir
  sets: '{layer}, {key} anahtarını ayarlıyor'
  strictest: en katı değer kazanır ve {layer} daha katı
  tiers: 'yalnızca şu ilke kademelerinden okunur: {list}'
  tightens: '{layer} bu ayarı sıkılaştırıyor'
  whole: değerin tamamı {layer} katmanından gelir
type:
  above: '{min} değerinden büyük {number}'
  any: herhangi bir değer
  at_least: en az {min} olan {number}
  at_most: en çok {max} olan {number}
  between: en çok {max} ve {from}
  bool: mantıksal değer
  filled: boş olmayan metin
  list: liste
  long_list: en az {min_len} öğeli liste
  map: eşleme
  number: sayı
  text: metin
  timestamp: zaman damgası
  true_or_false: true veya false
  whole: tam sayı
undo:
  by_hand: '`{set}` ya da `{unset}` ile veya elle geri alın'
  done: son düzenleme geri alındı
  unchanged: son düzenleme zaten geri alınmıştı
watch:
  blocked: 'engellendi'
  changed: 'değişti'
  kept: 'ayarlar olduğu gibi kalıyor'
  live: 'anında'
  more: 've {count} tane daha; --json hepsini listeler'
  next_request: 'sonraki istekte'
  no_effect: 'geçerli hiçbir ayar değişmedi'
  ready: '{app} izleniyor; okunan dosya: {count}; Ctrl-C durdurur'
  rejected: 'reddedildi'
  restart: 'yeniden başlatınca'
  see_show: '`{show}` güncel ayarları gösterir'
  unset: '(ayarlanmamış)'
written:
  changed: değiştirildi
  created: oluşturuldu
  deleted: silindi
  dry_run: 'deneme: hiçbir şey yazılmadı'
yaml:
  after_quote: kapanış tırnağından sonra metin var
  after_quote_help: değerin tamamını tırnağa alın, içindeki tırnakları kaçış karakteriyle yazın
  alias: bu takma adın yukarıda bir çapası yok
  alias_help: önce çapayı tanımlayın veya `*` ile başlayan metni tırnağa alın
  bom: dosyanın içinde bayt sırası işareti var
  bom_help: kaldırın
  brackets: ayraçlar eşleşmiyor
  brackets_help: her `[` ve `{` işaretini kapatın veya metni tırnağa alın
  colon: burada `:` bir değer başlatamaz
  colon_help: '`: ` içeren metni tırnağa alın veya bu satırın girintisini denetleyin'
  comma: virgül veya kapanış ayracı bekleniyordu
  comma_help: ekleyin ya da `{`, `}`, `[` veya `]` içeren öğeyi tırnağa alın
  comment: yorumda `#` öncesinde boşluk gerekir
  comment_help: boşluğu ekleyin
  escape: bu geçerli bir kaçış dizisi değil
  escape_help: ters eğik çizgiyi çiftleyin veya tek tırnak kullanın
  indent: bu, üstündeki girdilere uymuyor
  indent_help: ait olduğu girdilerle hizalayın
  item: burada bir `-` öğesi başlayamaz
  item_help: ayrı bir satırda başlatın veya tırnağa alın
  key: anahtardan sonra `:` bekleniyordu
  key_help: 'iki noktadan sonra boşluk bırakarak `key: value` yazın'
  open_quote: bir tırnak kapatılmamış
  open_quote_help: kapanış tırnağını ekleyin
  other: bu geçerli YAML değil
  other_help: girintiyi denetleyin ve simge içeren metni tırnağa alın
  start: tırnaksız metin bu karakterle başlayamaz
  start_help: metin olacaksa değerin tamamını tırnağa alın
  tab: YAML sekmeyle girintilenemez
  tab_help: boşlukla girintileyin
