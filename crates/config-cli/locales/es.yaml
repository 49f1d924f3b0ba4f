# Model-translated from en.yaml.
ask:
  unseen: '{name} (lo escrito no se muestra)'
check:
  clean: 'sin problemas (archivos revisados: {files})'
  counts: 'errores: {errors}, advertencias: {warnings}, notas: {notes} (archivos revisados: {files})'
  fixable: --fix corrige {count}
  fixed: 'corregidos: {count}; `undo` lo deshace'
  more: 'más notas: {kinds}; --all las muestra'
  no_files: no se encontró ningún archivo de ajustes; `sources` muestra dónde se buscó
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
  reordered: los mismos elementos, en otro orden o cantidad
edit:
  added: se añadió {value} a {key}
  added_already: 'sin cambios: {key} ya contiene {value}'
  removed: se quitó {value} de {key}
  removed_already: 'sin cambios: {key} no contiene {value} en esta capa'
  set: se definió {key} = {value}
  set_already: 'sin cambios: {key} ya es {value}'
  unset: se quitó {key}
  unset_already: 'sin cambios: {key} no está definido en esta capa'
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
outcome:
  displaced: desplazado
  duplicate: duplicado
  excluded: excluido
  invalid: no válido
  merged: combinado
  pinned: fijado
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
  values: '{count} valores'
policy:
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
  more: y {count} más; `check` da la lista completa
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
release:
  nearest: se sigue {app} {release}, la versión conocida más cercana a {asked}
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
  keyed: las entradas se unen por nombre; una superior sustituye por completo a una inferior
  pinned: el valor fijado sustituye a todos los demás
  replace: gana la capa más alta
  trusted: gana la capa más alta que admitan las reglas de confianza
  union: las listas se unen entre capas, sin repeticiones
said:
  alias: escrito como {alias}, un alias
  any_layer: '{value} gana en cualquier capa, y {layer} lo tiene'
  default_model: el predeterminado es {model}
  did_you_mean: ¿quiso decir {name}?
  dropped: descartado al cargar
  empty: un valor vacío no borra nada
  expanded: se expande {token}
  from_environment: se expande {token} desde el entorno
  hidden: oculto por {file}
  home: en esta carpeta porque {why}
  instead: '`{command} env known` muestra las variables y `{command} env set NAME` guarda una desde la entrada estándar'
  left_out: omitido al componer {layer}
  listed: ya figura en {layer}
  model: el modelo es {model}
  model_alias: el alias {name} se sustituye por su entrada
  moved: movido o sustituido tras combinar
  no_terminal: setup necesita un terminal para preguntar
  not_set: sin definir
  one_variable: define 1 variable
  only: solo se lee de {list}
  overrides: '{layer} lo anula'
  own_folder: Claude Code solo lee este archivo si se inicia en su carpeta
  pins: '{layer} fija esta clave'
  same_file: es el archivo del usuario, que se combina una sola vez
  sources_flag: excluido por --setting-sources
  stands_for: '{name} equivale a {model}'
  strictest: gana el valor más estricto, y {layer} lo es más
  tier: en su lugar rige el nivel {tier}
  tiers: 'solo se lee de estos niveles de política: {list}'
  unexpanded: '{token} queda tal cual: la variable no está definida'
  variables: define {count} variables
  voided: 'se ignora todo el archivo: {why}'
  whole: todo el valor procede de {layer}
setup:
  agent: Agente
  choose: Números o nombres, separados por comas
  complete: no falta nada en {path}
  gateway: Mensajería
  home: Configurando {path} ({reason}).
  keys: Solo se ofrece lo que falta. Intro omite, q sale y `lang CODE` cambia el idioma.
  model: Proveedores de modelos
  needed_by: necesaria para {tools}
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
  nothing: no hay nada definido; `sources` muestra dónde se buscó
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
undo:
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
  unset: '(sin definir)'
written:
  changed: modificado
  created: creado
  deleted: eliminado
  dry_run: 'simulación: no se escribió nada'
