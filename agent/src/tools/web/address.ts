import * as z from "zod/mini";

const LONGEST_ADDRESS = 4000;

const isPlainAddress = (address: string): boolean => {
  const url = URL.parse(address);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
};

export const PageAddress = z.string().check(
  z.refine((address) => address.length <= LONGEST_ADDRESS, `expected at most ${LONGEST_ADDRESS} characters`),
  z.refine(isPlainAddress, "expected a full http:// or https:// address with no user name or password"),
);
