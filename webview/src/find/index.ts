export { findInSession } from "./request.ts";
