declare module 'jstat' {
  const jStat: {
    readonly centralF: { inv(probability: number, numeratorDegrees: number, denominatorDegrees: number): number };
  };
  export default jStat;
}
