# Times each public function in R, and gives its Python port for functions.py to time.
#
#   Rscript functions.R ROWS [PATTERN]

suppressPackageStartupMessages(for (package in c(
  "splines", "boot", "MASS", "nnet", "glmnet", "penalized", "lmtest", "sandwich", "car", "leaps", "broom"
)) library(package, character.only = TRUE))
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
source(file.path(here, "timing.R"))
source(file.path(here, "..", "tests", "parity", "port.R"))
arguments <- c(commandArgs(trailingOnly = TRUE), "")

setup <- expression(
  set.seed(1),
  a <- rnorm(n),
  b <- runif(n, 1, 5),
  z <- rnorm(n),
  k <- sample(4, n, replace = TRUE),
  d <- data.frame(a = a, b = b, z = z, g = factor(k)),
  d$y <- a + b / 2 + k / 4 + rnorm(n),
  d$hit <- rbinom(n, 1, plogis(a)),
  d$count <- rpois(n, exp(1 + a / 3) * rgamma(n, 3, 3)),
  d$rate <- 5 * b / (2 + b) + z / 10,
  d$grade <- cut(d$y, 3),
  fit <- lm(y ~ a + b + z + g, d),
  small <- lm(y ~ a + b, d),
  logistic <- glm(hit ~ a + b + g, binomial, d),
  curve <- nls(rate ~ top * b / (half + b), d, list(top = 4, half = 1)),
  groups <- aov(y ~ g, d),
  x <- model.matrix(y ~ a + b + z + g, d)[, -1],
  path <- glmnet(x, d$y),
  classes <- multinom(g ~ a + y, d, trace = FALSE),
  grades <- polr(grade ~ a + b, d),
  counts <- glm.nb(count ~ a + g, d),
  network <- nnet(y ~ a + b, d, size = 2, linout = TRUE, maxit = 30, trace = FALSE),
  # shapiro.test takes 5,000 values at most, and R's cvl takes memory quadratic in the rows.
  few <- data.frame(a = rnorm(min(c(n, 2000))), b = runif(min(c(n, 2000)))),
  few$y <- few$a + rnorm(min(c(n, 2000))),
  folds <- rep(seq(1, 5), length.out = min(c(n, 2000)))
)

timed <- expression(
  coef(lm(y ~ a + b + z, d)), coef(glm(hit ~ a + b + z, binomial, d)),
  shown(fit), shown(summary(fit)), shown(summary(logistic)), shown(anova(fit)), shown(summary(d)),
  predict(fit, d), predict(fit, d, interval = "prediction"), predict(logistic, d, type = "response", se.fit = TRUE),
  anova(fit), anova(small, fit), anova(logistic), Anova(fit), drop1(fit, test = "F"), drop1(logistic),
  add1(small, ~ . + z + g), step(fit, trace = 0), update(fit, . ~ . - z),
  coef(fit), fitted(fit), residuals(fit), residuals(logistic), vcov(fit), confint(fit), confint(logistic), AIC(fit), vif(fit),
  hatvalues(fit), rstandard(fit), rstudent(fit), cooks.distance(fit), dffits(fit), dfbetas(fit), covratio(fit), outlierTest(fit),
  bptest(fit), dwtest(fit), vcovHC(fit), coeftest(fit), linearHypothesis(fit, "a = b"), lrtest(small, fit),
  t.test(a, z), cor.test(a, z), TukeyHSD(groups), boxcox(lm(b ~ a, d), plotit = FALSE),
  tidy(fit), glance(fit), augment(fit),
  model.matrix(y ~ a * g + poly(b, 2), d), model.matrix(y ~ ns(b, 4), d), model.frame(y ~ a + g, d),
  cv.glm(d, logistic, K = 5), regsubsets(y ~ a + b + z + g, d),
  nls(rate ~ top * b / (half + b), d, list(top = 4, half = 1)), confint(curve), glm.nb(count ~ a + g, d),
  nnet(y ~ a + b, d, size = 2, linout = TRUE, maxit = 30, trace = FALSE), multinom(g ~ a + y, d, trace = FALSE), polr(grade ~ a + b, d),
  glmnet(x, d$y), cv.glmnet(x, d$hit, family = "binomial"), predict(path, x, s = 0.1), lm.ridge(y ~ a + b + z, d, lambda = 1),
  penalized(y ~ a + b + z, data = d, lambda1 = 5, trace = FALSE),
  shown(summary(curve)), predict(curve, d), summary(aov(y ~ g + a, d)), summary(lm(cbind(y, z) ~ a + b, d)),
  shown(summary(classes)), predict(classes, d), predict(grades, d), predict(network, d), shown(summary(counts)),
  step(logistic, trace = 0), stepAIC(small, ~ a * b * z, trace = 0), Anova(logistic), add1(logistic, ~ . + z, test = "Rao"),
  predict(fit, type = "terms"), dfbeta(fit), rstudent(logistic), sandwich(logistic), alias(fit), confint.default(logistic),
  cv.glmnet(x, d$y), coef(path), shown(path), shapiro.test(few$a), cor(x, method = "spearman"),
  cvl(y ~ a + b, data = few, lambda1 = 5, fold = folds, trace = FALSE), optL2(y ~ a + b, data = few, fold = folds, trace = FALSE),
  runif(n), rnorm(n), rexp(n), rbinom(n, 1, 0.3), rbinom(n, 100, 0.4), rpois(n, 20), rgamma(n, 2), rt(n, 5), sample(n),
  pnorm(a), qt(b / 6, 7), dbinom(k, 9, 0.5),
  median(a), na.omit(d), expand.grid(a = seq(1, n / 10), b = seq(1, 10)), data.frame(a = a, b = b, k = k), gl(10, n / 10),
  sd(a), cor(x), quantile(a), scale(x), table(d$g, d$hit), cut(a, 5), factor(k)
)

scope <- list2env(list(n = as.integer(arguments[1]), shown = function(x) capture.output(print(x))))
prepared <- vapply(setup, function(statement) { python <- port(statement, scope); eval(statement, scope); python }, "")
clock <- best_time(function() NULL, 0.1)
timings <- lapply(Filter(function(statement) grepl(arguments[2], deparse1(statement)), timed), function(statement) {
  run <- eval(call("function", NULL, statement), scope)
  seconds <- tryCatch(suppressMessages(suppressWarnings(best_time(run, 0.1))), error = function(e) NA)
  list(r = deparse1(statement), python = port(statement, scope), seconds = seconds - clock)
})
cat(jsonlite::toJSON(list(setup = prepared, timings = timings), auto_unbox = TRUE, digits = NA, na = "null"))
