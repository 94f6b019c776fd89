declare module 'jstat' {
  const jStat: {
    readonly centralF: { inv(probability: number, numeratorDegrees: number, denominatorDegrees: number): number };
    readonly studentt: { inv(probability: number, degrees: number): number };
  };
  export default jStat;
}
