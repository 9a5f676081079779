/**
 * Defines `window.wavedeckHost`, the page's half of PageLink.kt. The plugin serves this file with a call appended.
 * @param {{ view: object, locale: string, theme: object }} config
 * @param {(piece: string) => void} query Hands one piece to the plugin.
 */
// biome-ignore lint/correctness/noUnusedVariables: Site.kt appends the call.
function installBridge({ view, locale, theme }, query) {
  const PIECE = 64 * 1024;
  const page = crypto.randomUUID();
  const themeListeners = [];
  const early = new Map();
  let [sent, taken, partial] = [1, 0, ""];
  let listener, channel, greeting;

  const events = {
    open(id) {
      channel = id;
      listener.open();
    },
    message: (text) => listener.message(text),
    close() {
      channel = undefined;
      listener.close();
    },
    theme(next) {
      theme = next;
      for (const each of themeListeners) each(theme);
    },
    perform: (action) => window.wavedeckHost.perform?.(action),
  };

  function dispatch(line) {
    // One failing listener must not cost the lines that follow.
    try {
      const [name, value] = JSON.parse(line);
      events[name](value);
    } catch (error) {
      reportError(error);
    }
  }

  window.wavedeckReceive = (target, number, piece) => {
    if (target !== page) return;
    clearInterval(greeting);
    early.set(number, piece);
    while (early.has(taken)) {
      const lines = early.get(taken).split("\n");
      early.delete(taken++);
      lines[0] = partial + lines[0];
      partial = lines.pop();
      lines.forEach(dispatch);
    }
  };

  window.wavedeckHost = {
    view,
    locale,
    connect(next) {
      listener = next;
      // An empty first piece, repeated because a browser that has only just started can lose it.
      const greet = () => query(`${page} 0 `);
      greeting ??= setInterval(greet, 500);
      greet();
    },
    send(text) {
      if (!channel) return;
      const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
      const line = `${JSON.stringify([channel, text]).replace(/[^ -~]/g, escaped)}\n`;
      for (let at = 0; at < line.length; at += PIECE) query(`${page} ${sent++} ${line.slice(at, at + PIECE)}`);
    },
    reload: () => query("reload"),
    onTheme(next) {
      themeListeners.push(next);
      next(theme);
    },
  };
}
