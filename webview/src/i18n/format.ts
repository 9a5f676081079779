import type { Language } from "./messages.ts";

/** Token counts read as 1.2k and 3.4M in both languages. */
export function formatTokens(count: number): string {
  if (count < 1000) return String(count);
  const [value, unit] = count < 999_500 ? [count / 1000, "k"] : [count / 1_000_000, "M"];
  return `${Number(value.toFixed(value < 100 ? 1 : 0))}${unit}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} kB` : `${Number((bytes / 1024 ** 2).toFixed(1))} MB`;
}

const dateStyles = {
  today: { hour: "numeric", minute: "2-digit" },
  thisYear: { month: "short", day: "numeric" },
  earlier: { year: "numeric", month: "short", day: "numeric" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

/** Making a formatter costs far more than using one, and lists format many dates. */
const dateFormats = new Map<string, Intl.DateTimeFormat>();

/** The time for today, otherwise the date. */
export function formatMoment(time: number, language: Language): string {
  const [then, now] = [new Date(time), new Date()];
  const thisYear = then.getFullYear() === now.getFullYear();
  const style = then.toDateString() === now.toDateString() ? "today" : thisYear ? "thisYear" : "earlier";
  const format = dateFormats.get(language + style) ?? new Intl.DateTimeFormat(language, dateStyles[style]);
  dateFormats.set(language + style, format);
  return format.format(then);
}
