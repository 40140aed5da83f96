# Arguments as scripts spell them, and each generic with the less usual kinds of fit.

## sigma-is-the-root-of-the-dispersion
sigma(glm(carb ~ wt, family = poisson, data = mtcars))
sigma(glm(carb ~ wt, family = quasipoisson, data = mtcars))
sigma(glm(mpg ~ wt, family = Gamma, data = mtcars, weights = gear))
sigma(glm.nb(hp ~ wt, data = mtcars))
sigma(lm(cbind(mpg, hp) ~ wt, data = mtcars))

## data-before-a-named-family
glm(vs ~ wt, mtcars, family = binomial)
coef(glm(carb ~ wt, mtcars, family = "poisson", weights = gear))

## shortened-names
seq(10, -2, length = 5)
rep(c(1, 2, 3), length = 7)
Anova(glm(vs ~ wt + drat, family = binomial, data = mtcars), test = "Wald")
model.matrix(~ tension, warpbreaks, contrasts = list(tension = "contr.sum"))

## numbers-as-flags
factor(c(2, 1, 2), ordered = 1)
gl(2, 2, ordered = 1)

## a-line-against-a-curve
line <- lm(mpg ~ wt, data = mtcars)
curve <- nls(mpg ~ a + b * wt + d / wt, data = mtcars, start = list(a = 1, b = 1, d = 1))
anova(curve, line)
model.matrix(curve)

## kinds-of-weights
weights(lm(mpg ~ wt, data = mtcars, weights = gear), type = "prior")

## outliers-of-a-negative-binomial tol=1e-5
outlierTest(glm.nb(hp ~ wt, data = mtcars))

## folds-estimate-their-own-theta tol=1e-6
cv.glm(mtcars, glm.nb(hp ~ wt, data = mtcars))$delta

## parts-of-a-family-and-a-summary
logit <- binomial()
logit$mu.eta(c(-1, 0, 2))
logit$dev.resids(c(0, 1, 1), c(0.2, 0.5, 0.9), c(1, 2, 3))
gamma <- summary(glm(mpg ~ wt, family = Gamma, data = mtcars))
gamma$deviance.resid
gamma$cov.scaled

## bands-of-a-cross-validation tol=1e-6
cv <- cv.glmnet(model.matrix(mpg ~ ., mtcars)[, -1], mtcars$mpg, foldid = rep(seq(1, 4), 8))
cv$cvup
cv$cvlo
