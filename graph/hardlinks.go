package graph

// TwinsAtOdds takes new texts by path, and gives for each of those paths a hard
// link that the write would change, though it is neither to get that text nor
// to be removed.
func (s *Snapshot) TwinsAtOdds(texts map[string]string, removed map[string]bool) map[string]string {
	written := map[Stamp][]string{} // a file's names all have one stamp
	for path := range texts {
		if stamp := s.File(path).Stamp; stamp.HardLinked {
			written[stamp] = append(written[stamp], path)
		}
	}
	if len(written) == 0 {
		return nil
	}
	atOdds := map[string]string{}
	for twin := range s.Files() {
		wanted, planned := texts[twin.Path]
		for _, path := range written[twin.Stamp] {
			if atOdds[path] == "" && !removed[twin.Path] && (!planned || wanted != texts[path]) {
				atOdds[path] = twin.Path
			}
		}
	}
	return atOdds
}
