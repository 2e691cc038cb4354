// A Discord payload of Components V2, as plain markup that discord.css makes look like the client.

import "./discord.css";

const [ROW, BUTTON, SELECT, TEXT, GALLERY, FILE, CONTAINER] = [1, 2, 3, 10, 12, 13, 17];
const BUTTON_STYLES = { 1: "primary", 2: "plain", 4: "danger" };
const MARKS = { "-# ": "small", "### ": "h3", "## ": "h2" };
const UNITS = Object.entries({ day: 86400, hour: 3600, minute: 60, second: 1 });
const BLOCK = /```\n(?<code>[^]*?)\n```\n?|(?<mark>-# |#{2,3} )?(?<line>.*)(?:\n|$)/g;
const SPAN = new RegExp(
  [
    /\\(?<escaped>\W)|\\(?<underscore>_)/,
    /`(?<code>[^`]+)`/,
    /\*\*(?<bold>.+?)\*\*/,
    /<:(?<emoji>\w+):\d+>/,
    /<(?<sigil>[@#])(?<id>\d+)>/,
    /<\/(?<command>[-\w ]+):\d+>/,
    /<t:(?<time>\d+):(?<style>\w)>/,
    /\[(?<link>[^\]]+)\]\(https:[^)]+\)/,
    /(?<letter>.)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "gu",
);

function spans(markdown, context) {
  return [...markdown.matchAll(SPAN)].map(({ groups: span }) => {
    if (span.code) return <code>{span.code}</code>;
    if (span.bold) return <b>{spans(span.bold, context)}</b>;
    if (span.emoji) return <img className="emoji" src={context.emojis[span.emoji]} />;
    if (span.time) return <time>{moment(span, context.now)}</time>;
    if (span.link) return <a>{spans(span.link, context)}</a>;
    if (span.command) return <mark>/{span.command}</mark>;
    if (span.id) return <mark>{span.sigil + context.payload.names[span.id]}</mark>;
    return span.escaped ?? span.underscore ?? span.letter;
  });
}

function moment({ time, style }, now) {
  if (style !== "R") {
    return new Date(time * 1000).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
  }
  const [unit, seconds] = UNITS.find(([, seconds]) => Math.abs(time - now) >= seconds) ?? UNITS[3];
  return new Intl.RelativeTimeFormat("en").format(Math.round((time - now) / seconds), unit);
}

function blocks(markdown, context) {
  const found = [...markdown.matchAll(BLOCK)].filter(([whole]) => whole);
  return found.map(({ groups: { code, mark, line } }) => {
    if (code) return <pre>{code}</pre>;
    const Line = MARKS[mark] ?? "div";
    return <Line>{line ? spans(line, context) : <br />}</Line>;
  });
}

function component(node, context) {
  const inside = node.components?.map((child) => component(child, context));
  switch (node.type) {
    case CONTAINER: {
      const accent = node.accent_color && `#${node.accent_color.toString(16).padStart(6, "0")}`;
      return <section style={{ "--accent": accent }}>{inside}</section>;
    }
    case ROW:
      return <nav>{inside}</nav>;
    case BUTTON:
      return <button className={BUTTON_STYLES[node.style]}>{node.label}</button>;
    case SELECT:
      return <div className="menu">{node.placeholder}</div>;
    case TEXT:
      return <div>{blocks(node.content, context)}</div>;
    case GALLERY:
      return <img className="picture" src={context.payload.pictures[0]} />;
    case FILE:
      return <a className="file">{node.file.url.replace("attachment://", "")}</a>;
    default:
      throw new Error(`The previews cannot draw a component of type ${node.type}.`);
  }
}

export function Discord(context) {
  const { payload, theme, emojis } = context;
  return (
    <div className={`discord ${theme}`}>
      <img className="avatar" src={emojis.ace_of_spades} />
      <article>
        <header>
          <b>Upcard</b> <span className="badge">APP</span> <small>Today</small>
        </header>
        {payload.content && <div>{blocks(payload.content, context)}</div>}
        {payload.components.map((node) => component(node, context))}
      </article>
    </div>
  );
}
