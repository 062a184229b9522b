; The first claim of products_in_a_ring.pgd: sat means that it holds.
; a0, b0, c0 and d0 keep the start.
(set-logic HORN)
(declare-fun reach (Real Real Real Real Real Real Real Real Bool) Bool)
(assert (forall ((a Real) (b Real) (c Real) (d Real))
  (=> (and (> a 0.0) (> b 0.0) (> c 0.0) (> d 0.0)) (reach a b c d a b c d false))))
(assert (forall ((a0 Real) (b0 Real) (c0 Real) (d0 Real) (a Real) (b Real) (c Real) (d Real) (moved Bool))
  (=> (reach a0 b0 c0 d0 a b c d moved) (reach a0 b0 c0 d0 (* a b) (* b c) (* c d) (* d a) true))))
(assert (forall ((a0 Real) (b0 Real) (c0 Real) (d0 Real) (a Real) (b Real) (c Real) (d Real) (moved Bool))
  (=> (and (reach a0 b0 c0 d0 a b c d moved) moved (= a a0) (= b b0) (= c c0) (= d d0) (not (and (= a 1.0) (= b 1.0)
    (= c 1.0) (= d 1.0)))) false)))
(check-sat)
