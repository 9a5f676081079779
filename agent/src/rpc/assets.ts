import type { RequestListener } from "node:http";
import sirv from "sirv";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob: data:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** The webview's files. They hold no data, and so need no token. */
export function webviewAssets(folder: string): RequestListener {
  const serve = sirv(folder, {
    // Looks at the disk on each request: a list made at start-up would crash us once an update replaces the files.
    dev: true,
    setHeaders(response, path) {
      response.setHeader("content-security-policy", POLICY);
      response.setHeader("referrer-policy", "no-referrer");
      response.setHeader("x-content-type-options", "nosniff");
      if (path.startsWith("/assets/")) response.setHeader("cache-control", "max-age=31536000, immutable");
    },
  });
  return (request, response) => {
    // The page asks for no ranges, and sirv throws on a backward one.
    request.headers.range = undefined;
    serve(request, response);
  };
}
