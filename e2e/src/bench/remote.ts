import { finished } from "../harness.ts";
import { HostView } from "../host-view.ts";
import { Sshd } from "../sshd.ts";
import { Watcher } from "../watcher.ts";
import { figure, medians, type Suite, timed } from "./measure.ts";

export const warmHost: Suite = async ({ box, model }) => {
  const sshd = await Sshd.start(box);
  try {
    sshd.connect(model);
    const view = new HostView(box.stdio().client, sshd.alias);
    const first = await timed(() => view.connect());
    const chat = await Watcher.create(await view.open(), { cwd: sshd.project });
    await chat.turn("Hello");
    const { ours, bare } = await medians({
      async ours() {
        await view.local.request("host/disconnect", { host: sshd.alias });
        return timed(async () => {
          await view.connect();
          await Watcher.attach(await view.open(), chat.sessionId);
        });
      },
      bare: () => timed(() => finished(box.spawn("ssh", ["-n", sshd.alias, "true"]))),
    });
    const beside = `\`ssh host true\` ${figure(bare)}; the first connect ${figure(first)}`;
    return [{ work: "Attach to a session on a warm SSH host", unit: "ms", ours, goal: 2 * bare, beside }];
  } finally {
    await sshd.dispose();
  }
};
