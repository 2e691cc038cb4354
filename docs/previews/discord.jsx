// A Discord payload as Skyra's components, which read no markdown themselves.

import "@skyra/discord-components-core";

const BUTTONS = { 1: "primary", 2: "secondary", 4: "destructive" };
const BLOCK = /```\n(?<code>[^]*?)\n```\n?|(?<mark>-# |#{1,3} )?(?<line>.*)(?:\n|$)/g;
const SPAN = new RegExp(
  [
    /\\(?<escaped>\W)|\\(?<underscore>_)/,
    /`(?<code>[^`]+)`/,
    /\*\*(?<bold>.+?)\*\*/,
    /<:(?<emoji>\w+):\d+>/,
    /<(?<sigil>[@#])(?<id>\d+)>/,
    /<\/(?<command>[-\w ]+):\d+>/,
    /<t:(?<time>\d+):(?<style>\w)>/,
    /(?<letter>.)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "gu",
);

function spans(markdown, context) {
  return [...markdown.matchAll(SPAN)].map(({ groups: span }) => {
    if (span.code) return <discord-code embed>{span.code}</discord-code>;
    if (span.bold) return <b>{spans(span.bold, context)}</b>;
    if (span.emoji) return <img className="emoji" src={context.emojis[span.emoji]} />;
    if (span.time) return <discord-time>{moment(span, context.now)}</discord-time>;
    if (span.command) return <discord-mention type="slash">{span.command}</discord-mention>;
    if (!span.id) return span.escaped ?? span.underscore ?? span.letter;
    const type = span.sigil === "@" ? "user" : "channel";
    return <discord-mention type={type}>{context.payload.names[span.id]}</discord-mention>;
  });
}

function moment({ time, style }, now) {
  if (style === "R") return `in ${time - now} seconds`;
  return new Date(time * 1000).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
}

function blocks(markdown, context) {
  const found = [...markdown.matchAll(BLOCK)].filter(([whole]) => whole);
  return found.map(({ groups: { code, mark, line } }) => {
    if (code) return <discord-code multiline embed>{code}</discord-code>;
    const words = line ? spans(line, context) : <br />;
    if (mark === "-# ") return <discord-subscript>{words}</discord-subscript>;
    if (mark) return <discord-header level={mark.length - 1}>{words}</discord-header>;
    return <div>{words}</div>;
  });
}

function control({ label, style, placeholder }) {
  if (label) return <discord-button type={BUTTONS[style]}>{label}</discord-button>;
  return <discord-string-select-menu placeholder={placeholder} />;
}

export function Discord(context) {
  const { payload, theme, emojis } = context;
  return (
    <discord-messages lightTheme={theme === "light"}>
      <discord-message author="Upcard" bot avatar={emojis.ace_of_spades} timestamp="Today">
        {blocks(payload.content, context)}
        {payload.embeds.map(({ title, description, color, image }) => (
          <discord-embed
            slot="embeds"
            embedTitle={title}
            color={`#${color.toString(16)}`}
            image={image && payload.pictures[0]}
          >
            <discord-embed-description slot="description">
              {blocks(description, context)}
            </discord-embed-description>
          </discord-embed>
        ))}
        <discord-attachments slot="components">
          {payload.components.map((row) => (
            <discord-action-row>{row.components.map(control)}</discord-action-row>
          ))}
        </discord-attachments>
      </discord-message>
    </discord-messages>
  );
}
