/** Powers of a stochastic matrix. It measures counted loops over arrays of arrays. */
public final class Matrix {
    private static final int ORDER = 100;

    private static double[][] multiply(double[][] a, double[][] b) {
        double[][] product = new double[a.length][b[0].length];
        for (int i = 0; i < a.length; i++) {
            for (int j = 0; j < product[i].length; j++) {
                double sum = 0;
                for (int k = 0; k < b.length; k++) {
                    sum += a[i][k] * b[k][j];
                }
                product[i][j] = sum;
            }
        }
        return product;
    }

    public static void main(String[] args) {
        double[][] walk = new double[ORDER][ORDER];
        for (int i = 0; i < ORDER; i++) {
            walk[i][i] = 0.5;
            walk[i][(i + 1) % ORDER] += 0.3;
            walk[i][i * i % ORDER] += 0.2;
        }
        double[][] power = walk;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            power = multiply(power, walk);
        }
        double weighted = 0;
        for (int i = 0; i < ORDER; i++) {
            weighted += i * power[7][i];
        }
        System.out.println((long) (weighted * 1e12));
    }
}
