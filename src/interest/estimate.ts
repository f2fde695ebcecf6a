export interface Estimate {
  mean: number;
  sd: number;
}
