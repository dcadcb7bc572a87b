/** The sieve of Eratosthenes. It measures array stores and their bounds checks. */
public final class Sieve {
    private static int countPrimes(boolean[] composite) {
        for (int i = 0; i < composite.length; i++) {
            composite[i] = false;
        }
        int primes = 0;
        for (int i = 2; i < composite.length; i++) {
            if (!composite[i]) {
                primes++;
                for (int multiple = 2 * i; multiple < composite.length; multiple += i) {
                    composite[multiple] = true;
                }
            }
        }
        return primes;
    }

    public static void main(String[] args) {
        boolean[] composite = new boolean[100_000];
        long primes = 0;
        for (int round = 4 * Integer.parseInt(args[0]); round > 0; round--) {
            primes += countPrimes(composite);
        }
        System.out.println(primes);
    }
}
