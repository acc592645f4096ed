# Writes loess.csv, the expected values of test_smoothing.py:  Rscript make_loess.R
set.seed(7)
n <- 90
d <- data.frame(a = runif(n, 0, 10), b = rnorm(n, 50, 20), w = runif(n, 0.5, 2))
d$y <- sin(d$a) + 0.02 * d$b + rnorm(n, sd = 0.2)
d$y[c(10, 40)] <- d$y[c(10, 40)] + 5
new <- data.frame(a = runif(n, 0, 10), b = runif(n, 20, 80))
out <- cbind(d, new_a = new$a, new_b = new$b)

add <- function(name, formula, ...) {
  fit <- do.call(loess, list(formula, d, ..., surface = "direct", statistics = "exact"))
  answer <- predict(fit, new, se = TRUE)
  out[[name]] <<- answer$fit
  out[[paste0(name, "_se")]] <<- answer$se.fit
}
add("constant", y ~ a, span = 0.25, degree = 0)
add("linear", y ~ a, span = 0.3, degree = 1)
add("quadratic", y ~ a, span = 0.45, degree = 2)
add("wide", y ~ a, span = 1.5, degree = 2)
add("weighted", y ~ a, weights = d$w, span = 0.3, degree = 1)
add("robust", y ~ a, span = 0.3, degree = 1, family = "symmetric")
add("plane", y ~ a + b, span = 0.4, degree = 1)
add("surface", y ~ a + b, span = 0.6, degree = 2)
write.csv(out, "loess.csv", row.names = FALSE)
