package datatype

const lanes = 4

// addMany takes the first steps in vectors, and returns their number.
func (s *survey) addMany(places []int, length int) int {
	steps := (len(places) - 1) &^ (lanes - 1)
	if !haveAVX2 || steps < 4*lanes {
		return 0
	}
	var found [4][lanes]int
	surveyAVX2(&places[0], steps, length, &found)
	for i := range lanes {
		s.low, s.high, s.gap = min(s.low, found[0][i]), max(s.high, found[1][i]), min(s.gap, found[2][i])
		s.touching += found[3][i]
	}
	return steps
}

// widenMany converts the first values in vectors, and returns their number.
func widenMany(wide []int, narrow []int32) int {
	n := len(narrow) &^ (lanes - 1)
	if !haveAVX2 || n == 0 {
		return 0
	}
	widenAVX2(&wide[:n][0], &narrow[0], n)
	return n
}

// surveyAVX2 gives each field of a survey for each lane.
//
//go:noescape
func surveyAVX2(places *int, steps, length int, found *[4][lanes]int)

//go:noescape
func widenAVX2(wide *int, narrow *int32, n int)
