; The first claim of torn_sheets.pgd: sat means that it holds.
(set-logic HORN)
(declare-fun reach (Int) Bool)
(assert (reach 1))
(assert (forall ((pieces Int) (k Int))
  (=> (and (reach pieces) (or (= k 5) (= k 9))) (reach (+ pieces (- k 1))))))
(assert (forall ((pieces Int))
  (=> (and (reach pieces) (= pieces 1990)) false)))
(check-sat)
