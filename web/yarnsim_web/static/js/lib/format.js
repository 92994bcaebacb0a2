// Numbers as people read them.

const digits = (most) => new Intl.NumberFormat("en", { maximumFractionDigits: most });
const [WHOLE, TENTHS, HUNDREDTHS] = [digits(0), digits(1), digits(2)];
const MEMORY_UNITS = ["MiB", "GiB", "TiB", "PiB", "EiB"];
const TIME_UNITS = [["d", 86_400_000], ["h", 3_600_000], ["m", 60_000], ["s", 1000]];

export const NOTHING = "–";
export const count = (number) => WHOLE.format(number);
export const rounded = (number) => (Math.abs(number) >= 100 ? WHOLE : Math.abs(number) >= 10 ? TENTHS : HUNDREDTHS).format(number);
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (part) => `${(Math.abs(part) < 0.1 ? TENTHS : WHOLE).format(100 * part)}%`;
export const ratio = (part, whole) => (whole > 0 ? part / whole : 0);
export const sentence = (text) => (/^[a-z]+ /.test(text) ? text[0].toUpperCase() + text.slice(1) : text);
export const shortName = (queue) => queue.slice(queue.lastIndexOf(".") + 1);

export function amount(kind, value) {
  if (kind !== "memory" || value === 0) return count(value);
  const power = Math.min(Math.max(Math.floor(Math.log2(Math.abs(value)) / 10), 0), MEMORY_UNITS.length - 1);
  return `${rounded(value / 1024 ** power)} ${MEMORY_UNITS[power]}`;
}

export function resources(amounts) {
  const parts = Object.entries(amounts).filter(([, value]) => value);
  return parts.map(([kind, value]) => amount(kind, value) + (kind === "memory" ? "" : ` ${kind}`)).join(", ") || NOTHING;
}

/** The two largest units, as in "3m20s". */
export function duration(ms) {
  if (ms < 59_950) return `${(ms < 1000 ? HUNDREDTHS : TENTHS).format(ms / 1000)}s`;
  const whole = Math.round(ms / 1000) * 1000;
  const first = TIME_UNITS.findIndex(([, size]) => whole >= size);
  const [[big, bigSize], [small, smallSize]] = TIME_UNITS.slice(first);
  const rest = Math.floor((whole % bigSize) / smallSize);
  return `${Math.floor(whole / bigSize)}${big}${rest ? `${String(rest).padStart(2, "0")}${small}` : ""}`;
}

export function clock(ms, withMilliseconds = false) {
  const day = ms >= 86_400_000 ? `day ${Math.floor(ms / 86_400_000) + 1}, ` : "";
  return day + new Date(ms).toISOString().slice(11, withMilliseconds ? 23 : 19);
}

export const when = (unixSeconds) =>
  new Date(unixSeconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
