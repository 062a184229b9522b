; The first claim of other_two_less_one.pgd: sat means that it holds.
; The bag always has three items: a, b and c.
(set-logic HORN)
(declare-fun reach (Int Int Int) Bool)
(assert (reach 2 2 2))
(assert (forall ((a Int) (b Int) (c Int))
  (=> (reach a b c) (reach (- (+ b c) 1) b c))))
(assert (forall ((a Int) (b Int) (c Int))
  (=> (reach a b c) (reach a (- (+ a c) 1) c))))
(assert (forall ((a Int) (b Int) (c Int))
  (=> (reach a b c) (reach a b (- (+ a b) 1)))))
(assert (forall ((a Int) (b Int) (c Int))
  (=> (and (reach a b c) (or (and (= a 17) (= b 1967) (= c 1983)) (and (= a 17) (= b 1983) (= c 1967)) (and (= a 1967)
    (= b 17) (= c 1983)) (and (= a 1967) (= b 1983) (= c 17)) (and (= a 1983) (= b 17) (= c 1967)) (and (= a 1983) (=
    b 1967) (= c 17)))) false)))
(check-sat)
