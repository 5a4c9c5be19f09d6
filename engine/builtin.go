package engine

import (
	"slices"

	"github.com/skillsim/skillsim/internal/config"
	"github.com/skillsim/skillsim/internal/permission"
)

// A builtinSet is the agents and rules that exist without any config.
type builtinSet string

const (
	withModes builtinSet = "modes"
	likeV1    builtinSet = "v1"
	likeV2    builtinSet = "v2"
)

// planTools says who is offered plan_enter and plan_exit.
type planTools string

const (
	planToolsShared planTools = "group"
	planToolsSplit  planTools = "split"
	planToolsNone   planTools = "none"
)

const (
	buildMode = "build"
	planMode  = "plan"

	planReminder = "<system-reminder>\nPlan mode is on. Study the code and write a plan; change nothing else.\n</system-reminder>"
)

// A ruleList writes built-in rules of one layer.
type ruleList struct {
	layer Layer
	rules []Rule
}

func (l *ruleList) add(effect Effect, action string, patterns ...string) {
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	for _, pattern := range patterns {
		l.rules = append(l.rules, Rule{Action: action, Pattern: pattern, Effect: effect, Layer: l.layer})
	}
}

func (l *ruleList) addEach(effect Effect, actions ...string) {
	for _, action := range actions {
		l.add(effect, action)
	}
}

// guard adds a deny that a catch-all does not lift.
func (l *ruleList) guard(action, pattern string) {
	l.rules = append(l.rules, Rule{Action: action, Pattern: pattern, Effect: Deny, Layer: l.layer, Guarded: true})
}

func (l *ruleList) askForEnvFiles() {
	l.add(Ask, "read", "*.env", "*.env.*")
	l.add(Allow, "read", "*.env.example")
}

func (e *Engine) defaultRules() []Rule {
	l := ruleList{layer: permission.Defaults}
	l.add(Allow, "*")
	if e.profile.asksOnRepeats {
		l.add(Ask, actionDoomLoop)
	}
	e.addExternalRules(&l)
	switch e.profile.builtins {
	case withModes:
		l.guard("skill", "compose:*")
		l.guard("plan_enter", "*")
		l.guard("plan_exit", "*")
	case likeV1:
		l.addEach(Deny, "question", "plan_enter", "plan_exit")
		l.add(Allow, "read")
	}
	l.askForEnvFiles()
	return l.rules
}

func (e *Engine) addExternalRules(l *ruleList) {
	if e.profile.externalAsks {
		l.add(Ask, actionExternal)
	} else if l.layer != permission.Defaults {
		l.add(Allow, actionExternal)
	}
	if e.profile.skillFiles == openSkillDirectory {
		for _, dir := range e.catalog.Dirs {
			l.add(Allow, actionExternal, dir+"/*")
		}
	}
}

// closingRules follow the user's own. They keep a tool from being hidden by its last rule.
func (e *Engine) closingRules() []Rule {
	l := ruleList{layer: permission.Closing}
	if e.profile.builtins == likeV2 {
		l.add(Deny, "browser")
		l.add(Deny, "skill", "browser")
	}
	return l.rules
}

func (e *Engine) builtinAgents() []*agent {
	define := func(name string, mode AgentMode, description string, write func(*ruleList)) *agent {
		l := ruleList{layer: permission.BuiltinAgent}
		write(&l)
		return &agent{Agent: Agent{Name: name, Mode: mode, Description: description, Rules: l.rules}}
	}
	build := define(buildMode, config.Primary, "Makes changes.", e.addBuildRules)
	plan := define(planMode, config.Primary, "Plans without making changes.", e.addPlanRules)
	plan.reminder = planReminder
	general := define("general", config.Subagent, "Carries out a task of several steps.", e.addGeneralRules)
	explore := define("explore", config.Subagent, "Searches and reads the code.", e.addExploreRules)
	explore.prompt = "You search a code base and report what you find. You change nothing."

	agents := []*agent{build, plan, general, explore}
	if e.profile.builtins == withModes {
		compose := define("compose", config.Primary, "Works through the compose skills.", func(l *ruleList) {
			l.add(Allow, "skill", "compose:*")
		})
		agents = slices.Insert(agents, 2, compose)
	}
	return agents
}

func (e *Engine) addBuildRules(l *ruleList) { e.addModeRules(l, "plan_enter", "plan_exit") }

func (e *Engine) addPlanRules(l *ruleList) {
	e.addModeRules(l, "plan_exit", "plan_enter")
	l.add(Deny, "edit")
	if e.profile.builtins == likeV2 {
		l.add(Allow, "edit", e.place.Home+"/.opencode/plan/*")
		return
	}
	l.add(Allow, "edit", ".opencode/plans/*.md")
	l.add(Deny, e.profile.rules.Spell("subagent"), "general")
}

// addModeRules adds what build and plan share, given the plan tools that leave and enter the mode.
func (e *Engine) addModeRules(l *ruleList, leaves, enters string) {
	if e.profile.builtins != withModes {
		l.add(Allow, "question")
	}
	if e.profile.planTools != planToolsNone || e.profile.builtins == likeV1 {
		l.add(Allow, leaves)
	}
	switch e.profile.planTools {
	case planToolsShared:
		l.add(Allow, enters)
	case planToolsSplit:
		if e.profile.builtins == likeV2 { // which has no default that denies it
			l.add(Deny, enters)
		}
	}
}

func (e *Engine) addGeneralRules(l *ruleList) {
	if e.profile.builtins == likeV2 {
		l.addEach(Deny, "question", e.profile.rules.Spell("subagent"))
	} else {
		l.add(Deny, "todowrite")
	}
}

func (e *Engine) addExploreRules(l *ruleList) {
	l.add(Deny, "*")
	l.addEach(Allow, "grep", "glob", e.profile.rules.Spell("shell"), "webfetch", "websearch", "read")
	if e.profile.builtins == likeV1 {
		l.add(Allow, "list")
	} else {
		l.askForEnvFiles()
	}
	e.addExternalRules(l)
	if e.profile.builtins == likeV2 {
		l.add(Deny, e.profile.rules.Spell("subagent"))
	}
}
