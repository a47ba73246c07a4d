import Lean

/-! What Lean itself knows of the declarations of some libraries. -/

namespace Audit
open Lean

/-- Each declaration of the modules that start with one of these names, with its module. -/
def declarations (roots : List Name) : CoreM (List (Name × ConstantInfo)) := do
  let header := (← getEnv).header
  let modules := (header.moduleNames.zip header.moduleData).toList
  return (modules.filter (roots.contains ·.1.getRoot)).flatMap fun (module, data) =>
    data.constants.toList.map (module, ·)

/-- The module, name and axioms of each declaration. -/
def axioms (roots : List Name) : CoreM Json := do
  toJson <$> (← declarations roots).mapM fun (module, declared) => do
    return [toJson module, toJson declared.name, toJson (← collectAxioms declared.name)]

/-- The name, module, first line and last line of each statement. -/
def statements : CoreM Json := do
  let stated := (← declarations [`Paper]).filter (·.2.name.getPrefix == `Paper.Statement)
  toJson <$> stated.mapM fun (module, declared) => do
    let some lines ← findDeclarationRanges? declared.name | throwError "it has no source"
    return [toJson declared.name, toJson module, toJson lines.range.pos.line,
      toJson lines.range.endPos.line]

/-- The name and type of each theorem whose type is one name. -/
def types : CoreM Json := do
  return toJson <| (← declarations [`Paper]).filterMap fun (_, declared) =>
    match declared with
    | .thmInfo proved => proved.type.constName?.map ([proved.name, ·])
    | _ => none

end Audit
