import { HostView } from "../src/host-view.ts";
import { Sshd } from "../src/sshd.ts";
import { test as base } from "./fixtures.ts";

export const test = base.extend<{ sshd: Sshd; view: HostView }>({
  sshd: async ({ box, model }, use) => {
    const sshd = await Sshd.start(box, { home: `张 三's "home" $dir` });
    sshd.connect(model);
    await use(sshd);
    await sshd.dispose();
  },
  view: async ({ box, sshd }, use) => use(new HostView(box.stdio().client, sshd.alias)),
});
