//! Circles in a graph of tasks.

/// One shortest cycle from each strongly connected component, as its nodes, starting with the lowest.
pub fn find(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| reversed[to].push(from));
    }
    // Kosaraju: in reverse finishing order, each search of the reversed graph finds one component.
    let mut seen = vec![false; edges.len()];
    let finished: Vec<_> =
        (0..edges.len()).flat_map(|node| finish_order(edges, node, &mut seen)).collect();
    seen.fill(false);
    let components =
        finished.into_iter().rev().map(|node| finish_order(&reversed, node, &mut seen));
    let mut circles: Vec<_> =
        components.filter_map(|component| shortest_circle(edges, &component)).collect();
    circles.sort();
    circles
}

fn finish_order(edges: &[Vec<usize>], start: usize, seen: &mut [bool]) -> Vec<usize> {
    let mut finished = Vec::new();
    let mut path = Vec::new();
    if !std::mem::replace(&mut seen[start], true) {
        path.push((start, edges[start].iter()));
    }
    while let Some((node, targets)) = path.last_mut() {
        match targets.find(|&&next| !std::mem::replace(&mut seen[next], true)) {
            Some(&next) => path.push((next, edges[next].iter())),
            None => {
                finished.push(*node);
                path.pop();
            }
        }
    }
    finished
}

fn shortest_circle(edges: &[Vec<usize>], component: &[usize]) -> Option<Vec<usize>> {
    let start = *component.iter().min()?;
    let mut reached_from: rustc_hash::FxHashMap<_, _> =
        component.iter().map(|&node| (node, None)).collect();
    let mut queue = std::collections::VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for &next in &edges[node] {
            if next == start {
                let mut circle: Vec<_> =
                    std::iter::successors(Some(node), |node| reached_from[node]).collect();
                circle.reverse();
                return Some(circle);
            }
            if let Some(from @ None) = reached_from.get_mut(&next) {
                *from = Some(node);
                queue.push_back(next);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_knot_gives_one_circle_and_a_diamond_none() {
        assert!(super::find(&[vec![1, 2], vec![3], vec![3], vec![]]).is_empty());
        let edges = [vec![1], vec![2], vec![0, 1], vec![3], vec![0]];
        assert_eq!(super::find(&edges), [vec![0, 1, 2], vec![3]]);
    }
}
