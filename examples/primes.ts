// Counts primes with a sieve. Try `--stats` to see what it cost, or `--memory 1MB` to see a limit.
function primesBelow(limit: number): number[] {
  const isComposite = new Uint8Array(limit);
  const primes: number[] = [];
  for (let candidate = 2; candidate < limit; candidate++) {
    if (isComposite[candidate]) continue;
    primes.push(candidate);
    for (let multiple = candidate * candidate; multiple < limit; multiple += candidate) isComposite[multiple] = 1;
  }
  return primes;
}

const primes = primesBelow(2_000_000);
console.log(`There are ${primes.length} primes below two million. The last three:`, primes.slice(-3));
