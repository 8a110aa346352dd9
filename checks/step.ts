export async function step(claim: string, check: () => Promise<void>): Promise<void> {
  const start = Date.now();
  await check().catch((error: unknown) => {
    console.log(`FAILED  ${claim}`);
    throw error;
  });
  console.log(`ok  ${claim} (${((Date.now() - start) / 1000).toFixed(1)} s)`);
}
