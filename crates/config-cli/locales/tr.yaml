# Model-translated from en.yaml.
ask:
  unseen: '{name} (yazılan gizlenir)'
check:
  clean: 'sorun yok (denetlenen dosya: {files})'
  counts: 'hata: {errors}, uyarı: {warnings}, not: {notes} (denetlenen dosya: {files})'
  fixable: --fix {count} tanesini düzeltir
  fixed: 'düzeltilen: {count}; `undo` bunu geri alır'
  more: 'diğer notlar: {kinds}; --all bunları listeler'
  no_files: ayar dosyası bulunamadı; `sources` nerelere bakıldığını gösterir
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
  reordered: aynı öğeler, farklı sırada veya sayıda
edit:
  added: '{key} listesine {value} eklendi'
  added_already: 'değişiklik yok: {key} zaten {value} içeriyor'
  removed: '{key} listesinden {value} kaldırıldı'
  removed_already: 'değişiklik yok: {key} bu katmanda {value} içermiyor'
  set: '{key} = {value} ayarlandı'
  set_already: 'değişiklik yok: {key} zaten {value}'
  unset: '{key} kaldırıldı'
  unset_already: 'değişiklik yok: {key} bu katmanda ayarlı değil'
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
outcome:
  displaced: yeri alındı
  duplicate: yinelenen
  excluded: dışlandı
  invalid: geçersiz
  merged: birleştirildi
  pinned: sabitlendi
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
  values: '{count} değer'
policy:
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
  more: ve {count} tane daha; `check` tümünü listeler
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
release:
  nearest: '{asked} sürümüne en yakın bilinen sürüm olan {app} {release} izleniyor'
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
  keyed: girdiler ada göre birleştirilir; üstteki alttakinin yerini tümüyle alır
  pinned: sabitlenen değer diğer tümünün yerini alır
  replace: en üst katman kazanır
  trusted: güven kurallarının kabul ettiği en üst katman kazanır
  union: listeler katmanlar boyunca yinelemesiz birleştirilir
said:
  alias: '{alias} takma adıyla yazılmış'
  any_layer: herhangi bir katmandaki {value} kazanır ve {layer} bunu içeriyor
  default_model: 'varsayılan: {model}'
  did_you_mean: '{name} mi demek istediniz?'
  dropped: yüklenirken atıldı
  empty: boş değer hiçbir şeyi silmez
  expanded: '{token} genişletildi'
  from_environment: '{token} ortamdan genişletildi'
  hidden: '{file} tarafından gizleniyor'
  home: bu klasörde, çünkü {why}
  instead: '`{command} env known` değişkenleri listeler, `{command} env set NAME` standart girdiden birini kaydeder'
  left_out: '{layer} oluşturulurken dışarıda kaldı'
  listed: '{layer} içinde zaten var'
  model: 'model: {model}'
  model_alias: '{name} takma adı kendi girdisiyle değiştirilir'
  moved: birleştirmeden sonra taşındı veya değiştirildi
  no_terminal: setup soru sormak için bir uçbirime gerek duyar
  not_set: ayarlı değil
  one_variable: 1 değişken tanımlıyor
  only: 'yalnızca şuradan okunur: {list}'
  overrides: '{layer} bunu geçersiz kılıyor'
  own_folder: Claude Code bu dosyayı yalnızca kendi klasöründe başlatıldığında okur
  pins: '{layer} bu anahtarı sabitliyor'
  same_file: bu, bir kez birleştirilen kullanıcı dosyasıdır
  sources_flag: --setting-sources ile dışarıda bırakıldı
  stands_for: '{name}, {model} demektir'
  strictest: en katı değer kazanır ve {layer} daha katı
  tier: bunun yerine {tier} kademesi yürürlükte
  tiers: 'yalnızca şu ilke kademelerinden okunur: {list}'
  unexpanded: '{token} yazıldığı gibi kalır: değişken ayarlı değil'
  variables: '{count} değişken tanımlıyor'
  voided: 'dosyanın tamamı yok sayılır: {why}'
  whole: değerin tamamı {layer} katmanından gelir
setup:
  agent: Ajan
  choose: Numaralar veya adlar, virgülle ayrılmış
  complete: '{path} içinde eksik yok'
  gateway: Mesajlaşma
  home: '{path} kuruluyor ({reason}).'
  keys: Yalnızca eksikler sunulur. Enter atlar, q çıkar, `lang CODE` dili değiştirir.
  model: Model sağlayıcıları
  needed_by: '{tools} için gerekli'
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
  nothing: hiçbir şey ayarlı değil; `sources` bakılan yerleri listeler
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
undo:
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
  unset: '(ayarlanmamış)'
written:
  changed: değiştirildi
  created: oluşturuldu
  deleted: silindi
  dry_run: 'deneme: hiçbir şey yazılmadı'
