import { kmeans } from 'ml-kmeans';
import { sum } from '../../../system/sum.js';
import { mean } from '../measure.js';

type Vector = readonly number[];

/** The paper found four: weekdays, weekends and two of outliers. */
const MOST_CLUSTERS = 4;
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
/** A cluster of no more than this is one of outliers. */
const OUTLIERS = 2;
/** Below this mean silhouette width, a cluster is just a part of another. */
const LEAST_SILHOUETTE = 0.35;

const distance = (a: Vector, b: Vector): number => Math.hypot(...a.map((value, i) => value - (b[i] ?? 0)));

export interface Cluster {
  /** Places among the points. */
  readonly members: readonly number[];
  readonly centre: Vector;
  /** The distance to its furthest member. */
  readonly radius: number;
}

export const centreOf = (points: readonly Vector[]): number[] =>
  (points[0] ?? []).map((_, i) => mean(points.map((point) => point[i] ?? 0)) ?? 0);

function clustersFrom(points: readonly Vector[], labels: readonly number[]): (Cluster & { spread: number })[] {
  return [...new Set(labels)].map((label) => {
    const own = points.filter((_, i) => labels[i] === label);
    const centre = centreOf(own);
    const distances = own.map((point) => distance(point, centre));
    const members = labels.flatMap((each, i) => (each === label ? i : []));
    return { members, centre, radius: Math.max(...distances), spread: sum(distances.map((d) => d * d)) };
  });
}

/** How much nearer a cluster's points are to each other than to the next cluster's, from -1 to 1 (Rousseeuw 1987). */
function silhouetteOf(own: Cluster, clusters: readonly Cluster[], points: readonly Vector[]): number {
  const widths = own.members.map((i) => {
    const from = ({ members }: Cluster): number =>
      mean(members.filter((j) => j !== i).map((j) => distance(points[i] ?? [], points[j] ?? []))) ?? 0;
    const near = from(own);
    const far = Math.min(...clusters.filter((other) => other !== own).map(from));
    return (far - near) / Math.max(far, near);
  });
  return mean(widths) ?? 0;
}

/** The tightest of several runs of k-means. */
function split(points: readonly Vector[], k: number): Cluster[] {
  const data = points.map((point) => [...point]);
  const runs = SEEDS.map((seed) => clustersFrom(points, kmeans(data, k, { seed }).clusters));
  const spreadOf = (run: (typeof runs)[number]): number => sum(run.map(({ spread }) => spread));
  return runs.reduce((best, run) => (spreadOf(run) < spreadOf(best) ? run : best));
}

/** K-means, with the most clusters that all stand apart, outliers aside. The largest comes first. */
export function clustersOf(points: readonly Vector[]): Cluster[] {
  const distinct = new Set(points.map((point) => point.map((value) => value.toFixed(3)).join())).size;
  for (let k = Math.min(MOST_CLUSTERS, distinct); k > 1; k--) {
    const clusters = split(points, k).sort((a, b) => b.members.length - a.members.length);
    const large = clusters.filter(({ members }, place) => place === 0 || members.length > OUTLIERS);
    if (large.every((cluster) => silhouetteOf(cluster, clusters, points) >= LEAST_SILHOUETTE)) return clusters;
  }
  return clustersFrom(
    points,
    points.map(() => 0),
  );
}

/**
 * The place of the cluster to which a new point belongs: that with the least distance minus radius, if that is not
 * above 0 (Calzarossa and Tessera 2008, section 4).
 */
export function assign(point: Vector, clusters: readonly Cluster[]): number | undefined {
  const excesses = clusters.map(({ centre, radius }) => distance(point, centre) - radius);
  const least = Math.min(...excesses);
  return least <= 1e-6 ? excesses.indexOf(least) : undefined;
}
