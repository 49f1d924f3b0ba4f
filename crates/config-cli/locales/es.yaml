# Model-translated from en.yaml.
ask:
  unseen: '{name} (lo escrito no se muestra)'
check:
  alike: '{message}; lo mismo vale para {count} más: {items}'
  clean: 'sin problemas (archivos revisados: {files})'
  counts: 'errores: {errors}, advertencias: {warnings}, notas: {notes} (archivos revisados: {files})'
  fixable: --fix corrige {count}
  fixed: 'corregidos: {count}; `{undo}` lo deshace'
  more: 'más notas: {kinds}; --all las muestra'
  no_files: no se encontró ningún archivo de ajustes; `{sources}` muestra dónde se buscó
  nothing_fixed: nada de esto puede corregirse sin preguntar
console:
  failed: 'no se pudo escribir la salida: {error}'
cost:
  file: se ignora todo el archivo
  item: se ignora la entrada
  key: se ignora la clave
diff:
  heading: '{from} → {to}: cambios: {count}, más permisivos: {loose}'
  loosens: relaja
  none: '{from} → {to}: sin cambios'
  now: ahora
  obeyed_only: escrito igual, pero se obedece de otro modo
  only_in: '{problem} (solo en {side})'
  reordered: los mismos elementos, en otro orden o cantidad
dotenv:
  after_quote: hay texto tras las comillas que cierran estas
  line_help: escriba NAME=value o NAME="value"
  name: lo que precede a `=` no es un solo nombre
  open_quote: estas comillas nunca se cierran
edit:
  added: se añadió {value} a {key}
  added_already: 'sin cambios: {key} ya contiene {value}'
  masked_item: '`{unset}` elimina el primer elemento de ese tipo'
  moved: 'se movió {what} de {from} a {to}'
  no_list: 'use `{add}` para empezar una'
  not_a_list: 'use `{set}` o `{unset}` para esta clave'
  past_end: 'cuente desde 0, o use `{add}` para añadir al final'
  removed: se quitó {value} de {key}
  removed_already: 'sin cambios: {key} no contiene {value} en esta capa'
  saved: guardado
  see_explain: '`{explain}` enumera todos los candidatos'
  set: se definió {key} = {value}
  set_already: 'sin cambios: {key} ya es {value}'
  unset: se quitó {key}
  unset_already: 'sin cambios: {key} no está definido en esta capa'
  would_be_saved: se guardaría
env:
  absent: '{name} no está en el archivo'
  also_set: definida también en el entorno
  no_match: ninguna variable conocida coincide con {word}
  none: no hay ninguna variable definida en {file}
  not_set: (sin definir)
  removed: se quitó {name}
  saved: se guardó {name}
  unchanged: '{name} ya tiene ese valor'
explain:
  cascade: 'antes de las reglas de confianza: {value}'
  default: "predeterminado: {value}"
  help_pinned: un administrador fija esta clave; ningún otro archivo puede cambiarla
  help_policy: lo define la política; solo un administrador puede cambiarlo
  help_shadowed: cámbielo en la capa {layer}, o quítelo de allí
  help_untrusted: defínalo en una capa de confianza para esta clave
  not_obeyed: '{key} está definido, pero no se obedece'
  not_set: '{key} no está definido'
fleet:
  ago: hace {span}
  changed: se obtuvo una política nueva
  confirm: Escriba {word} para consentir
  confirmed: confirmada
  consent: consentimiento
  consent_given: dado
  consent_none: no dado
  consent_outdated: dado solo a una política anterior
  consented: se da el consentimiento a esta política
  digest: huella
  failed: falló
  held_back: retenido
  in_force: en vigor
  never: aún no se ha obtenido nada
  not_modified: sin cambios, según el servidor
  revoked: se revoca el consentimiento
  same: se obtuvo de nuevo la misma política
  signed: firmada
  unusable: sin usar
  url: dirección
flowcast:
  command: comando
  dry_run: 'simulación: no se inició nada'
  folder: carpeta
  timeout: tiempo límite
  unattended: '{executor} se ejecuta con {flag}, así que no pedirá permiso'
  variable: variable
get:
  masked: hay un secreto oculto; --reveal lo muestra
help:
  'null': null no anula una clave; quite la clave
  correct: corrija el valor o quítelo
  did_you_mean: ¿quiso decir {name}?
  list: 'póngalo en una lista: [ … ]'
  move: muévalo a {home}
  remove: quítelo
  rename: cambie el nombre a "{to}"
  set_tag: defina "{tag}" como {expected}
  unquote: quite las comillas
  write_as: escríbalo como {kind}
helper:
  default: su valor fijo predeterminado
  failure: fallo
  named_by: indicado por
  not_run: 'nada: no se ejecutó'
  nothing: nada
  output: su salida
  program: programa
  refresh: actualización
  retained: su última salida válida
  serving: sirve
  timeout: tiempo límite
invalid:
  expected: se esperaba {expected}
  field: no existe este campo
  field_help: quítelo; los campos de aquí son {list}
  found: se esperaba {expected}, pero hay {found}
  list_as_text: esta lista se guardó como un solo texto
  list_as_text_help: quite las comillas que la rodean
  required: este campo es obligatorio
  required_help: añada "{name}" con {expected}
join:
  colon: '{first}: {second}'
  comma: '{first}, {second}'
  or: '{first} o {last}'
  semicolon: '{first}; {second}'
  would: '{program} {would}'
json:
  colon: se esperaban dos puntos tras la clave
  colon_help: añada los dos puntos
  comma: JSON no admite una coma tras la última entrada
  comma_help: quite esta coma
  comment: JSON no admite comentarios
  comment_help: quite el comentario
  conflict: un conflicto de fusión sin resolver
  conflict_help: conserve un lado y quite las marcas
  control: un salto de línea o tabulador dentro del texto
  control_help: cierre las comillas, o escríbalo como \n o \t
  early_end: el archivo termina demasiado pronto
  early_end_help: cierre cada [ y {
  escape: un escape desconocido dentro del texto
  escape_help: escriba la barra invertida como \\
  invisible: un carácter invisible que JSON no toma por un espacio
  invisible_help: bórrelo, o escriba un espacio normal
  key: se esperaba una clave entre comillas dobles
  key_help: entrecomille la clave, o quite lo que hay aquí
  list: se esperaba una coma o ]
  list_help: añada la coma tras el elemento anterior
  map: se esperaba una coma o }
  map_help: añada la coma tras la entrada anterior
  number: no es un número JSON
  number_help: escríbalo como 10 o 0.5, o entre comillas si es texto
  open_text: el archivo termina dentro de un texto
  open_text_help: cierre las comillas
  quotes: JSON solo admite comillas dobles rectas
  quotes_help: use " para las claves y el texto
  trailing: hay texto tras el final de los ajustes
  trailing_help: quítelo, o quite una } que cierre antes de tiempo
  value: se esperaba un valor
  value_help: entrecomille el texto, y escriba true, false y null en minúsculas
key:
  hooks: estos hooks nunca se ejecutan
  locked_help: vuelve a contar si se levanta ese bloqueo
  misplaced: no se lee a esta profundidad
  misspelt: no existe este ajuste, así que no tiene efecto
  option: es una opción del comando, no un ajuste
  other_release: solo otra versión tiene este campo
  other_release_help: elija con --like la versión que usa
  servers: los servidores no se leen de un archivo de ajustes
  servers_help: muévalos a .mcp.json, o añádalos con `claude mcp add`
  unknown: no se conoce ningún ajuste con este nombre
  unknown_help: quítelo, salvo que lo lea una versión más nueva u otro programa
  unread_file: 'no se lee: {reason}'
  untrusted: 'no se obedece desde la capa {layer}: {reason}'
  untrusted_help: muévalo a una capa que pueda definirlo, o quítelo
  variable: una variable no se lee a esta profundidad
mcp:
  allowed: permitido
  blocked: bloqueado
migrate:
  current: 'nada que migrar: los ajustes están en la versión {version}'
  done: migrado de la versión {from} a la {to}
  offer: 'nuevas variables opcionales; `strata hermes env set NAME` guarda una:'
  steps: 'cambios, por versión:'
model:
  alias: alias
  base_url: dirección
  model: modelo
  provider: proveedor
not_set:
  help: '`{explain}` indica la regla de confianza'
  message: sin definir
  not_obeyed: definido, pero no se obedece
outcome:
  displaced: desplazado
  duplicate: duplicado
  excluded: excluido
  invalid: no válido
  merged: combinado
  pinned: fijado
  separate: aparte
  shadowed: anulado
  untrusted: no confiable
  won: gana
overview:
  check: '`strata {app} check` indica la solución'
  missing: no se encontró nada de {apps}
  more: y {count} más; `strata {app} check` da la lista completa
  next: las capas van de menor a mayor; `strata APP explain KEY` dice por qué un ajuste tiene su valor
  nothing: 'no se encontraron ajustes; se buscó en:'
  one_value: 1 valor
  overridden: todos anulados
  own_app: '`strata app MANIFEST show` lee una aplicación propia'
  sound: sin problemas
  subfolder: 'esta es una subcarpeta, así que se omiten los ajustes del proyecto; inicie en {folder}'
  values: '{count} valores'
permission:
  at: '{rule} en {place}'
  bare: la regla tiene paréntesis vacíos
  bare_help: nombre solo la herramienta
  blank: la regla está vacía
  blank_help: quítela
  capital: el nombre de una herramienta empieza por mayúscula
  capital_help: escríbalo como Bash o Read
  covered: ya lo permite {rule}
  empty: la regla tiene paréntesis vacíos
  empty_help: nombre solo la herramienta, o escápelos como \(\)
  escapes: la regla escapa algunos paréntesis y los demás no están equilibrados
  escapes_help: escápelos todos, o ninguno
  form: la regla no tiene la forma Tool ni Tool(content)
  form_help: termínela con su paréntesis de cierre
  glob: :* es solo para reglas Bash
  glob_help: use un patrón, como Read(src/**)
  long: la regla de {place}
  mcp: una regla MCP no lleva paréntesis
  mcp_help: escriba mcp__server o mcp__server__tool
  overruled: 'no se aplica: gana la regla {list} {rule}'
  overruled_help: en cualquier capa, deny gana a ask y ask a allow; quite una de las dos
  prefix: :* solo puede cerrar el prefijo de un comando
  prefix_help: escriba Bash(npm test:*), o use solo * como comodín
  redundant_help: quítela, salvo que este archivo también se use sin el otro
  same: igual que {rule}
  search: una regla WebSearch no admite comodines
  search_help: escriba solo WebSearch, o palabras exactas
  star: una regla allow no puede llevar * en el nombre de la herramienta
  star_help: nombre cada herramienta, o use mcp__server__*
  text: una regla debe ser texto
  text_help: escríbala como "Bash(npm test:*)"
  unbalanced: los paréntesis de la regla no están equilibrados
  unbalanced_help: ciérrelos, o escape uno literal con una barra invertida
  url: una regla WebFetch nombra un dominio, no una URL
  url_help: escriba WebFetch(domain:example.com)
policy:
  cache_unused: 'no se usa la política en caché: {why}'
  closed_by: salvo que la política defina {key}
  displaced: desplazado, por lo que no se aplica
  helper: auxiliar
  in_force: rige el nivel {tier}
  locks: bloqueos
  more: y {count} más; --json da la lista completa
  no_lock: no hay bloqueo para ello
  none: no rige ninguna política
  openings: un repositorio aún puede añadir a
  used: 'este lo hace: {place}'
  variables: variables
problems:
  cost: efecto
  help: ayuda
  more: y {count} más; `{check}` da la lista completa
  open_bracket: 'este corchete o llave nunca se cierra'
  open_bracket_help: 'añada el ] o } correspondiente tras su última entrada'
  others: 'problemas con otras claves: {count}; `{check}` los enumera'
profile:
  because: motivo
  cloned: se creó {name}, en {path}, como copia de {from}
  confirm: Escriba {name} para continuar
  container: 'conservan los permisos: esto es un contenedor ({sign})'
  created: se creó {name}, en {path}
  deleted: se eliminó {name}, en {path}
  home: carpeta
  kept: no se eliminó nada
  managed: 'rechazadas: lo gestiona {name} ({sign})'
  mode_followed: Hermes se ejecuta en un contenedor
  mode_ignored: aquí se ignora ({sign})
  named: lo indica --profile
  overridden: pero aquí HERMES_HOME elige {path}
  private: dejan las carpetas en {mode} y los archivos en 0600
  profile: perfil
  sticky: lo indica active_profile
  used: ahora se usa {name}, en {path}
  usual: no hay ningún perfil indicado ni fijado
  variable: HERMES_HOME apunta a él
  warning: Esto elimina {path} con sus claves, sesiones y recuerdos. No se puede deshacer.
  writes: escrituras
reason:
  dropped: descartado al cargar
  empty: un valor vacío no borra nada
  hidden: oculto por {file}
  home: en esta carpeta porque {why}
  ignored: 'se ignora todo el archivo: {why}'
  left_out: omitido al componer {layer}
  listed: ya figura en {layer}
  misnamed: el nombre debe ser exactamente settings.json o settings.local.json
  moved: movido o sustituido tras combinar
  one_variable: define 1 variable
  overridden: anulado por {place}
  overrides: '{layer} lo anula'
  own_folder: Claude Code solo lee este archivo si se inicia en su carpeta
  pins: '{layer} fija esta clave'
  same_file: es el archivo del usuario, que se combina una sola vez
  sources_flag: excluido por --setting-sources
  tier: en su lugar rige el nivel {tier}
  unread: 'el archivo no se lee: {why}'
  untrusted_folder: esta carpeta no es de confianza
  variables: define {count} variables
release:
  assumed: 'se supone {release}: no se encontró ninguna instalación; --like elige otra versión'
  installed: 'se sigue {release}: la versión {version} está instalada, según {file}'
  named: se sigue {release}, como se pidió
  nearest: se sigue {app} {release}, la versión conocida más cercana a {asked}
  newer: '{version} es posterior a toda versión conocida, así que se supone que se comporta como {newest}'
  older: '{version} es anterior a toda versión conocida, así que se supone que se comporta como {oldest}'
  specification: la especificación escrita
  written: 'se sigue {release}: no se encontró ninguna instalación, y {file} tiene {mark}'
roles:
  address: dirección de {service}
  api_key: clave de API de {service}
  app_id: ID de su aplicación en {service}
  app_token: token de aplicación de {service}
  bot_token: token de su bot de {service}
  callback: dirección para eventos desde o hacia {service}
  channel: el canal o tema que usa el agente en {service}
  cipher_key: clave de los mensajes cifrados en {service}
  contacts: si los contactos nuevos en {service} se aceptan sin preguntar
  credentials: clave de la cuenta de servicio de {service}
  enabled: si se inicia {service}
  everyone: si cualquiera puede hablar con el agente en {service}
  groups: los grupos de {service} en los que responde el agente
  home: adónde van los avisos y resultados programados en {service}
  home_name: nombre visible del canal principal en {service}
  identity: identidad del agente en {service}
  markdown: si los mensajes en {service} usan Markdown
  mention: si el agente espera a que lo mencionen en {service}
  mention_patterns: qué cuenta como mención en {service}
  model_name: el nombre de modelo que anuncia {service}
  no_mention: dónde no hace falta una mención en {service}
  password: contraseña de {service}
  port: número de puerto de {service}
  prefill: archivo de mensajes que {service} antepone a cada conversación
  profile: perfil que se usa con {service}
  program: el programa sobre el que funciona {service}
  progress: cómo muestra {service} el progreso de una herramienta; sustituida por display.tool_progress
  project: ID de su proyecto u organización en {service}
  prompt: prompt de sistema que {service} añade y nunca guarda
  proxy: proxy para llegar a {service}
  public_key: clave pública de {service}
  reactions: si el agente reacciona a los mensajes en {service}
  region: región de {service}
  sandbox: si se usa el entorno de pruebas de {service}
  secret: secreto que identifica su aplicación ante {service}
  sender: lo que debe declarar un evento firmado de {service}
  telemetry: si {service} puede recopilar datos de uso
  threads: cómo se organizan en hilos las respuestas en {service}
  tls: si se conecta a {service} mediante TLS
  token: token de acceso de {service}
  turns: máximo de pasos que da {service} por petición
  users: quién puede hablar con el agente en {service}, separados por comas
  wait: cuántos segundos se espera en {service}
rule:
  append: las listas se unen entre capas
  deep: los mapas se combinan nombre por nombre
  intersect: solo cuenta lo que está en la lista de todas las capas
  keyed: las entradas se unen por nombre; una superior sustituye por completo a una inferior
  pinned: el valor fijado sustituye a todos los demás
  replace: gana la capa más alta
  trusted: gana la capa más alta que admitan las reglas de confianza
  union: las listas se unen entre capas, sin repeticiones
secret:
  committed: hay un secreto en un archivo que se comparte por git
  committed_help: muévalo al entorno o a un archivo privado, y cámbielo si alguna vez se subió
  in_rule: esta regla contiene un secreto
  in_rule_help: quite la regla y cambie el secreto; pase el nuevo en una variable
  readable: cualquier usuario puede leer este archivo de secretos (modo {mode})
  readable_help: ejecute chmod 600 sobre {file}
setup:
  agent: Agente
  choose: Números o nombres, separados por comas
  complete: no falta nada en {path}
  gateway: Mensajería
  home: Configurando {path} ({reason}).
  instead: '`{command} env known` muestra las variables y `{command} env set NAME` guarda una desde la entrada estándar'
  keys: Solo se ofrece lo que falta. Intro omite, q sale y `lang CODE` cambia el idioma.
  model: Proveedores de modelos
  needed_by: necesaria para {tools}
  no_terminal: setup necesita un terminal para preguntar
  not_listed: Eso no está en la lista.
  see: véase {url}
  terminal: Terminal
  tools: Herramientas y habilidades
  tts: Voz
severity:
  error: error
  note: nota
  warning: advertencia
show:
  defaults: 'se omiten {count} valores predeterminados; --defaults o una KEY los muestra'
  nothing: no hay nada definido; `{sources}` muestra dónde se buscó
sources:
  heading: '{app}, de menor a mayor prioridad:'
  keys: '{count} claves'
  one_key: 1 clave
status:
  absent: ausente
  displaced: desplazado
  duplicate: duplicado
  empty: vacío
  excluded: excluido
  invalid: no válido
  loaded: cargado
  skipped: omitido
step:
  alias: escrito como {alias}, un alias
  default_model: el predeterminado es {model}
  expanded: se expande {token}
  from_environment: se expande {token} desde el entorno
  model: el modelo es {model}
  model_alias: el alias {name} se sustituye por su entrada
  stands_for: '{name} equivale a {model}'
  unexpanded: '{token} queda tal cual: la variable no está definida'
toml:
  duplicate_help: una las dos, o quite una
  syntax: 'no es TOML válido: {parser}'
  syntax_help: escriba cada ajuste como `key = value`, con el texto entre comillas
trust:
  any_layer: '{value} gana en cualquier capa, y {layer} lo tiene'
  because: '{refusal}, porque {because}'
  may_tighten: '{layer} solo puede endurecer este ajuste'
  not: '{layer} no puede establecer esto'
  only: solo se lee de {list}
  other: lo decide otra capa
  sets: '{layer} define {key}'
  strictest: gana el valor más estricto, y {layer} lo es más
  tiers: 'solo se lee de estos niveles de política: {list}'
  tightens: '{layer} endurece este ajuste'
  whole: todo el valor procede de {layer}
type:
  above: '{number} mayor que {min}'
  any: cualquier valor
  at_least: '{number} de al menos {min}'
  at_most: '{number} de como máximo {max}'
  between: '{from} y como máximo {max}'
  bool: un booleano
  filled: texto no vacío
  list: una lista
  long_list: una lista de {min_len} o más
  map: un mapa
  number: un número
  text: texto
  timestamp: una marca de tiempo
  true_or_false: true o false
  whole: un número entero
undo:
  by_hand: 'reviértalo con `{set}` o `{unset}`, o a mano'
  done: se deshizo la última edición
  unchanged: la última edición ya se había deshecho
watch:
  blocked: 'bloqueado'
  changed: 'cambiado'
  kept: 'los ajustes quedan como estaban'
  live: 'al instante'
  more: 'y {count} más; --json los muestra todos'
  next_request: 'en la próxima solicitud'
  no_effect: 'ningún ajuste vigente difiere'
  ready: 'vigilando {app}; archivos leídos: {count}; Ctrl-C para salir'
  rejected: 'rechazado'
  restart: 'al reiniciar'
  see_show: '`{show}` muestra la configuración actual'
  unset: '(sin definir)'
written:
  changed: modificado
  created: creado
  deleted: eliminado
  dry_run: 'simulación: no se escribió nada'
yaml:
  after_quote: hay más texto tras las comillas de cierre
  after_quote_help: entrecomille todo el valor y escape las comillas interiores
  alias: este alias no nombra ningún ancla anterior
  alias_help: defina antes el ancla, o entrecomille el texto que empiece por `*`
  bom: hay una marca de orden de bytes dentro del archivo
  bom_help: quítela
  brackets: los corchetes o las llaves no casan
  brackets_help: cierre cada `[` y `{`, o entrecomille el texto
  colon: aquí `:` no puede iniciar un valor
  colon_help: 'entrecomille el texto que contenga `: `, o revise la sangría de esta línea'
  comma: se esperaba una coma o un signo de cierre
  comma_help: añádalo, o entrecomille el elemento que contenga `{`, `}`, `[` o `]`
  comment: un comentario necesita un espacio antes de `#`
  comment_help: añada el espacio
  escape: no es un escape válido
  escape_help: duplique la barra invertida, o use comillas simples
  indent: esto no encaja con las entradas anteriores
  indent_help: alinéelo con las entradas a las que pertenece
  item: aquí no puede empezar un elemento `-`
  item_help: empiécelo en su propia línea, o entrecomíllelo
  key: se esperaba `:` tras una clave
  key_help: 'escriba `key: value`, con un espacio tras los dos puntos'
  open_quote: hay unas comillas sin cerrar
  open_quote_help: añada las comillas de cierre
  other: no es YAML válido
  other_help: revise la sangría y entrecomille el texto con símbolos
  start: un texto sin comillas no puede empezar por este carácter
  start_help: entrecomille todo el valor si debe ser texto
  tab: YAML no se puede sangrar con tabuladores
  tab_help: sangre con espacios
