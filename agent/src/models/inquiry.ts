import type { Api } from "@wavedeck/protocol";
import type { Target } from "../settings/types.ts";
import type { Reply } from "../transcripts/reply.ts";
import { Decoder } from "./decoder.ts";
import { diagnose, wrongEndpoint } from "./diagnose.ts";
import { Draft } from "./draft.ts";
import { Rejection, Setback } from "./errors.ts";
import type { Format } from "./formats/format.ts";
import { originOf } from "./history.ts";
import { isNearby, replyRoutes, routeURL } from "./http/address.ts";
import { exchange } from "./http/exchange.ts";
import { cutOff } from "./http/network-errors.ts";
import { lessonsFrom } from "./lessons.ts";
import { type Quirks, recallQuirks, rememberQuirks } from "./quirks.ts";
import { type Encoded, encodeRequest } from "./request.ts";
import { estimateTokens } from "./tokens.ts";
import type { ModelRequest, StreamOptions } from "./types.ts";

const formats: Record<Api, () => Promise<Format>> = {
  "openai-chat": () => import("./formats/chat/index.ts"),
  "openai-responses": () => import("./formats/responses/index.ts"),
  anthropic: () => import("./formats/anthropic/index.ts"),
};

const MINUTE = 60_000;
const MAX_LESSONS = 8;

/** A local model may load for minutes and read a long prompt for many more, all in silence. */
function patienceWith({ endpoint }: Target, url: URL): number {
  const chosen = Number(endpoint.env.WAVE_STALL_TIMEOUT_MS);
  return chosen > 0 ? Math.min(chosen, 24 * 60 * MINUTE) : (isNearby(url) ? 30 : 5) * MINUTE;
}

/** One request for a reply, reshaped and sent again for as long as the server's refusals show how. */
export class Inquiry {
  private readonly url: URL;
  private quirks: Quirks;
  private learned?: Quirks;
  private lessons = 0;

  constructor(
    private readonly target: Target,
    private readonly request: ModelRequest,
    private readonly options: StreamOptions,
  ) {
    this.url = routeURL(target.endpoint, replyRoutes[target.endpoint.api]);
    this.quirks = recallQuirks(target);
  }

  /** May be called again after a setback, and keeps what it has learned. */
  async run(): Promise<Reply> {
    const { target, request } = this;
    const format = await formats[target.endpoint.api]();
    let encoded = encodeRequest(format, target, request, this.quirks);
    for (;;) {
      const draft = new Draft();
      try {
        await this.fill(draft, format, encoded.body);
        // Only success shows that the refusals were read rightly.
        if (this.learned) rememberQuirks(target, this.learned);
        return draft.finish(originOf(target), request, encoded.outputCap);
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        // Deltas that have gone out cannot be taken back without a visible retry.
        const next = draft.isEmpty ? this.adapt(format, encoded, error) : undefined;
        if (!next) throw diagnose(error, target.endpoint, this.url, target.model);
        encoded = next;
      }
    }
  }

  private async fill(draft: Draft, format: Format, body: string): Promise<void> {
    const { target, url } = this;
    const decoder = new Decoder(draft, format.createReader(draft));
    const announce = (): void => {
      for (const delta of draft.takeDeltas()) this.options.onDelta?.(delta);
    };
    const onText = (text: string): boolean => {
      decoder.feed(text);
      announce();
      return draft.closed;
    };
    try {
      const patience = patienceWith(target, url);
      const { endpoint } = target;
      const send = (apiKey = endpoint.apiKey): Promise<void> =>
        exchange({ endpoint: { ...endpoint, apiKey }, url, body, signal: this.options.signal, patience, onText });
      if (endpoint.login) await (await import("../organisation/tokens.ts")).withToken(endpoint.login, send);
      else await send();
    } catch (error) {
      // Once the server has said why the reply ended, a lost connection costs only the usage.
      if (!(error instanceof Setback && draft.stop)) throw error;
    }
    const verdict = decoder.end();
    announce();
    if (verdict === "cut") throw cutOff(url);
    if (verdict === "foreign") throw wrongEndpoint(target.endpoint, url, decoder.text);
  }

  /** Takes the first lesson that changes the request. */
  private adapt(format: Format, sent: Encoded, rejection: Rejection): Encoded | undefined {
    if (this.lessons === MAX_LESSONS) return undefined;
    const refused = { ...sent, estimatePrompt: (): number => estimateTokens(this.request) };
    for (const { lasting, passing } of lessonsFrom(rejection, refused)) {
      const next = encodeRequest(format, this.target, this.request, { ...this.quirks, ...lasting, ...passing });
      if (next.body === sent.body) continue;
      this.lessons++;
      this.quirks = next.quirks;
      if (lasting) this.learned = { ...this.learned, ...lasting };
      return next;
    }
    return undefined;
  }
}
