/** What a row is compared with. */
export interface Beside {
  name: string;
  value: number;
  /** Taken on a like machine, and not in this run. */
  stated?: boolean;
}

export interface Row {
  work: string;
  unit: string;
  ours: number;
  /** The best other product. */
  peer?: Beside;
  /** The least that the job takes. */
  floor?: Beside;
  /** The most that meets the goal. */
  goal: number;
}

export const measured = (name: string, value: number): Beside => ({ name, value });
export const stated = (name: string, value: number): Beside => ({ name, value, stated: true });

export const figure = (value: number): string =>
  value.toLocaleString("en", { maximumFractionDigits: value < 20 ? 1 : 0 });

const line = (...cells: string[]): string => `| ${cells.join(" | ")} |`;

export const tableHead = (title: string): string =>
  `\n## ${title}\n\n${line("Work", "Wavedeck", "Peer", "Floor", "Ratio", "Goal")}\n|---|---|---|---|---|---|`;

export function tableRow({ work, unit, ours, peer, floor, goal }: Row): string {
  const cell = (other?: Beside): string =>
    other ? `${other.name} ${figure(other.value)}${other.stated ? " (stated)" : ""}` : "";
  const ratios = Object.entries({ peer, floor }).flatMap(([kind, other]) =>
    other?.value ? `${(ours / other.value).toLocaleString("en", { maximumSignificantDigits: 2 })}× ${kind}` : [],
  );
  const verdict = `≤ ${figure(goal)}${ours <= goal ? "" : " **missed**"}`;
  return line(work, `${figure(ours)} ${unit}`, cell(peer), cell(floor), ratios.join(", "), verdict);
}

export const failedRow = (suite: string): string => line(`\`${suite}\``, "**failed**", "", "", "", "");
