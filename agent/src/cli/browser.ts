export async function openBrowser(url: string): Promise<void> {
  const complain = (): void => console.error("No browser could be opened. Open the address yourself.");
  try {
    const { default: open } = await import("open");
    (await open(url)).on("error", complain);
  } catch {
    complain();
  }
}
