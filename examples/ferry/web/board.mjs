export function board(crossings) {
  return crossings
    .filter(({ minutes }) => minutes >= 0)
    .map(({ to, minutes }) => `${to}: ${minutes <= 15 ? "Boarding" : `in ${minutes} min`}`);
}
