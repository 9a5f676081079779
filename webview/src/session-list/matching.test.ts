import { expect, test } from "vitest";
import { foldCase, normalFolder } from "./matching.ts";

test("a Windows folder has one spelling, and other folders keep their case", () => {
  expect(normalFolder("C:\\a\\Repo\\")).toBe(normalFolder("c:/a/repo"));
  expect(normalFolder("/a/repo/")).toBe("/a/repo");
  expect(normalFolder("/a/Repo")).not.toBe(normalFolder("/a/repo"));
  expect(normalFolder("/")).toBe("/");
});

test("case is folded in any script", () => {
  expect(foldCase("ΟΔΟΣΤΡΩΜΑ")).toContain(foldCase("οδος"));
  expect(foldCase("Cafe\u0301 Straße")).toBe(foldCase("CAFÉ STRASSE"));
});
