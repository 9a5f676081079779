import { ProblemError } from "@wavedeck/protocol";
import { errorCode } from "../../system/files.ts";
import { FEW_RETRIES, MANY_RETRIES, Setback } from "../errors.ts";

/** Fetch wraps the error that matters. */
const rootCause = (error: unknown): unknown =>
  error instanceof Error && error.cause !== undefined ? rootCause(error.cause) : error;

export const cutOff = (url: URL): Setback =>
  new Setback("cutOff", `The reply from ${url.host} broke off before its end. Try again.`, MANY_RETRIES);

export function proxyRefusal(proxy: URL, status: number): ProblemError {
  const remedy =
    status === 407
      ? "Put the user name and password in its address: http://user:password@host:port."
      : "Check that it can reach the model's host, or list that host in NO_PROXY.";
  return new Setback("proxy", `The proxy ${proxy.host} answered ${status}. ${remedy}`, status >= 500 ? FEW_RETRIES : 0);
}

function certificateRemedy(code: string): string {
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") return "It is for another host: check the base URL.";
  if (/EXPIRED|NOT_YET_VALID/.test(code)) return "It is not valid today: check this machine's clock, or renew it.";
  return "If your organisation issued it, set NODE_EXTRA_CA_CERTS to the PEM file of its authority.";
}

/** Explains a request that got no response. */
export function networkProblem(error: unknown, url: URL, proxy?: URL): ProblemError {
  if (error instanceof ProblemError) return error;
  const cause = rootCause(error);
  const code = String(errorCode(cause) ?? (cause instanceof Error ? cause.message : cause));
  if (/CERT|UNABLE_TO_VERIFY|INVALID_CA|INVALID_PURPOSE/.test(code)) {
    const message = `The certificate of ${url.host} is not trusted (${code}). ${certificateRemedy(code)}`;
    return new ProblemError("certificate", message);
  }
  if (/^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET)$/.test(code)) {
    const hint = url.protocol === "http:" ? "If it expects TLS, start the base URL with https://." : "Try again.";
    return new Setback("cutOff", `${url.host} closed the connection without an answer. ${hint}`, MANY_RETRIES);
  }
  if (/^(?:EPROTO|ERR_SSL_)/.test(code)) {
    const message = `No TLS connection to ${url.host} (${code}). If it has no TLS, start the base URL with http://.`;
    return new ProblemError("badAddress", message);
  }
  if (code.startsWith("HPE_")) {
    return new ProblemError("wrongEndpoint", `${url.host} does not answer in HTTP. Check the port in the base URL.`);
  }
  if (proxy) {
    const remedy = `Check HTTPS_PROXY and HTTP_PROXY, or list ${url.hostname} in NO_PROXY.`;
    return new Setback("proxy", `Could not connect through the proxy ${proxy.host} (${code}). ${remedy}`, FEW_RETRIES);
  }
  const messages: Record<string, string> = {
    ECONNREFUSED: `Nothing is listening at ${url.host}. Start the server, or correct the host and port.`,
    ENOTFOUND: `The host ${url.hostname} was not found. Check the base URL and the network.`,
  };
  const general = `Could not connect to ${url.host} (${code}). Check the network, and whether it needs HTTPS_PROXY.`;
  return new Setback("unreachable", messages[code] ?? general, FEW_RETRIES);
}
