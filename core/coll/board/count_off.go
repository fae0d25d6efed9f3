//go:build !countaccesses

package board

import "gompi/internal/mem"

// The kinds of access that count is told of.
const read, write = false, true

// count marks each access to memory that another rank may touch. In the product it compiles to nothing. See count_on.go.
func (b *Board) count(mem.Addr, int, bool) {}
